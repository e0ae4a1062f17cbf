#include <fmt/format.h>

#include <bit>

#include "weft/plan/chips/chips.h"
#include "weft/tracker/tracker_pins.h"

namespace weft::plan {
namespace {

constexpr std::string_view kTrackerKey = "nic.tracker";
constexpr std::string_view kFirstPsnKey = "nic.first_psn";

/// Collectives and programs open theirs as they go, so only the run can count those.
std::uint64_t connections_of_flows(const Scenario& scenario) {
  std::vector<std::set<std::uint32_t>> senders(scenario.hosts());
  for (const workload::Flow& flow : scenario.workload.flows)
    senders[flow.destination].insert(flow.source);
  const std::uint64_t peers = std::ranges::max(senders, {}, &std::set<std::uint32_t>::size).size();
  return peers * scenario.settings.driver.queue_pairs;
}

void check_tracker_fits(const scenario::Keys& keys, const Scenario& scenario) {
  const NicConfig& nic = scenario.settings.nic;
  const TrackerDesign& design = tracker_design();
  if (scenario.traits.nic.tolerates_reordering && nic.retry.window > design.window) {
    keys.fail(kTrackerKey,
              fmt::format("the RTL's bitmaps hold {0} PSNs, and nic.window is {1}; set nic.window: "
                          "{0}, or build with -DWEFT_TRACKER_WINDOW={2}",
                          design.window, nic.retry.window, std::bit_ceil(nic.retry.window)));
  }
  if (const std::uint64_t needed = connections_of_flows(scenario); needed > design.connections) {
    keys.fail(kTrackerKey,
              fmt::format("the RTL holds {0} connections, and the flows can bring {1} to one NIC; "
                          "use fewer senders or nic.queue_pairs, or build with "
                          "-DWEFT_TRACKER_CONNECTIONS={1}",
                          design.connections, needed));
  }
  if (const std::uint32_t cycles = nic.stage_cycles().cycles[NicStages::kReorder];
      cycles < kTrackerLatency) {
    keys.fail(kTrackerKey, fmt::format("the RTL takes {0} cycles, and this NIC's reorder stage has "
                                       "{1}; set nic.stages.reorder: {0}",
                                       kTrackerLatency, cycles));
  }
}

}  // namespace

void plan_tracker(scenario::Keys& keys, Scenario& scenario) {
  scenario::Settings& settings = scenario.settings;
  const TransportTraits& transport = scenario.transport();
  if (!scenario.has_workload) keys.set_aside(kFirstPsnKey, "that is the programs' own choice");
  if (transport.runs_on_cores)
    keys.exclude({kFirstPsnKey}, "nic.transport", "where packets have no PSN");
  if (transport.runs_on_cores || transport.is_stateless)
    keys.exclude({kTrackerKey}, "nic.transport", "where the NIC tracks no PSNs");
  // Neither is part of the design, so a result lists them only if they were asked for.
  for (const std::string_view key : {kTrackerKey, kFirstPsnKey}) {
    if (!keys.given(key)) keys.omit(key);
  }
  if (!keys.is_in_effect(kFirstPsnKey)) settings.driver.first_psn = 0;
  if (!keys.is_in_effect(kTrackerKey)) settings.tracker = scenario::EngineKind::Model;
  if (settings.tracker != scenario::EngineKind::Model && !scenario.is_loose())
    check_tracker_fits(keys, scenario);
}

}  // namespace weft::plan
