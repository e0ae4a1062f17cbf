#include <fmt/format.h>

#include <bit>

#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"

namespace weft::plan {
namespace {

void plan_multiplane(scenario::Keys& keys, const Scenario& scenario, NicConfig& nic) {
  constexpr std::string_view kKey = "nic.multiplane";
  const bool has_planes = scenario.settings.topology.is_generated() &&
                          scenario.ports_per_nic(scenario.graph.hosts.front()) > 1;
  const bool is_able =
      nic.recovery == Recovery::Selective &&
      (scenario.traits.nic.signals.probes ||
       (scenario.transport().probes_planes && scenario.traits.nic.has_congestion_control));
  if (has_planes) {
    keys.derive(kKey, nic.multiplane, is_able);
  } else {
    keys.exclude({kKey}, "topology.planes", "unless a NIC is on several of topology.planes");
    nic.multiplane = false;
  }
  if (nic.multiplane && !is_able) {
    keys.fail(kKey,
              "needs nic.recovery: selective, and nic.congestion: telemetry to tell a bad plane; "
              "or Ultra Ethernet's rud, with congestion control");
  }
  if (!nic.multiplane) keys.exclude({"telemetry.lost_probes"}, kKey, "without nic.multiplane");
}

void plan_virtual_lanes(scenario::Keys& keys, const Scenario& scenario, LinkConfig& link) {
  constexpr std::string_view kKey = "link.virtual_lanes";
  const auto needed = std::max<std::uint32_t>(std::bit_width(scenario.data_lanes()), 1);
  const auto in_tables =
      static_cast<std::uint32_t>(std::bit_width(link.arbitration.lanes_served()));
  keys.derive(kKey, link.lanes, std::max(needed, in_tables));
  if (link.lanes == 1) keys.set_aside("link.scheduler", "there is only one virtual lane");
  if (link.lanes >= needed) return;
  keys.fail(
      kKey,
      fmt::format("the workload needs {}{}", count_of(needed, "lane"),
                  scenario.trees.empty() ? "" : ": one for the streams, and one for their ACKs"));
}

void plan_priorities(scenario::Keys& keys, const Scenario& scenario, scenario::Settings& settings) {
  settings.link.lanes = kPriorities;
  if (scenario.sends_control())
    return keys.derive("nic.control_priority", settings.nic.control_lane, 6);
  keys.exclude({"nic.control_priority"}, "nic.congestion", "without CNPs, probes or clear-to-send");
}

}  // namespace

void plan_datapath(scenario::Keys& keys, Scenario& scenario) {
  scenario::Settings& settings = scenario.settings;
  settings.nic.seed = scenario.seed() / "source ports";
  plan_hosts(keys, scenario);
  plan_flow_control(keys, scenario);
  plan_multiplane(keys, scenario, settings.nic);
  scenario.format().has_priorities ? plan_priorities(keys, scenario, settings)
                                   : plan_virtual_lanes(keys, scenario, settings.link);
  plan_routes(keys, scenario);
  check_tables(keys, scenario);
  plan_switch_inside(keys, scenario);
  scenario.is_lossless() ? size_credits(keys, scenario) : size_shared_buffers(keys, scenario);
}

}  // namespace weft::plan
