#include <fmt/format.h>

#include <bit>

#include "weft/core/clock.h"
#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"

namespace weft::plan {
namespace {

constexpr std::string_view kHostKind = "host.kind";

void plan_pcie(scenario::Keys& keys, Scenario& scenario) {
  scenario::Settings& settings = scenario.settings;
  scenario::HostSettings& host = settings.host;
  PcieConfig& pcie = host.pcie;
  if (!std::has_single_bit(pcie.payload)) keys.fail("pcie.payload", "must be a power of two");
  if (!std::has_single_bit(pcie.read_request))
    keys.fail("pcie.read_request", "must be a power of two");
  keys.derive("host.memory_latency", host.memory_latency,
              scenario::HostSettings::kUsualMemoryLatency);
  keys.derive("pcie.write_buffer", pcie.write_buffer,
              std::min(2 * pcie.rate().bytes_in(host.read_time(4_KiB)), 1_GiB));
  if (pcie.write_buffer < pcie.payload)
    keys.fail("pcie.write_buffer", "cannot hold one pcie.payload");
  if (!keys.given("host.memory_rate")) keys.omit("host.memory_rate");
  StagingConfig& staging = settings.driver.staging;
  keys.derive("host.staging_rate", staging.rate, host.pcie_goodput(4_KiB));
  if (staging.is_direct) keys.exclude({"host.staging_"}, "host.gpudirect", "with host.gpudirect");

  const topology::Node& first = scenario.graph.hosts.front();
  double wire = 0;
  for (std::uint32_t port = 0;
       port < std::min<std::size_t>(scenario.ports_per_nic(first), first.ports.size()); ++port)
    wire += static_cast<double>(
                scenario.rate_of(scenario.graph.cables[first.ports[port].cable]).bits_per_second) /
            1e9;
  const double carried =
      static_cast<double>(host.pcie_goodput(settings.nic.mtu).bits_per_second) / 1e9;
  if (carried >= wire) return;
  scenario.notes.push_back(fmt::format(
      "PCIe Gen{} x{} takes {:.1f} Gb/s of payload to memory, where a NIC's ports have {:.0f}",
      pcie.generation, pcie.lanes, carried, wire));
}

/// Only the keys that were given stay in the resolved scenario, so that it can be run again with
/// another latency.
void plan_nic_stages(scenario::Keys& keys, NicConfig& nic) {
  constexpr std::string_view kLatency = "nic.latency";
  for (std::size_t stage = 0; stage < NicStages::kCount; ++stage) {
    if (!nic.stages.is_set(stage)) keys.omit(NicStages::key_of(stage));
  }
  if (nic.stages == NicStages{}) return;
  if (!keys.given(kLatency)) return keys.omit(kLatency);
  const Clock clock(nic.clock);
  const auto total = static_cast<std::uint64_t>(clock.cycle_at(clock.round_up(nic.latency)));
  const std::optional<NicStages> fitted = nic.stages.fitted_to(total);
  if (!fitted) {
    keys.fail(kLatency,
              fmt::format("is {} on each path, which cannot be the sum of nic.stages: those given "
                          "take {} to send and {} to receive; leave out nic.latency, or a stage",
                          count_of(total, "cycle"), nic.stages.sum(NicPath::Send),
                          nic.stages.sum(NicPath::Receive)));
  }
  nic.stages = *fitted;
}

void note_core_limit(Scenario& scenario) {
  const NicConfig& nic = scenario.settings.nic;
  const std::uint32_t connections = scenario.settings.driver.queue_pairs;
  const double each = 8.0 * nic.mtu / to_ns(nic.stack.cost(nic.mtu));
  scenario.notes.push_back(fmt::format(
      "a core moves {:.1f} Gb/s of {}, so a transfer on {} is limited to {:.1f} Gb/s, and a NIC's "
      "sending and receiving together to {:.1f}",
      each, scenario.transport().title, count_of(connections, scenario.transport().connection_name),
      each * std::min(connections, nic.stack.cores), each * nic.stack.cores));
}

}  // namespace

void plan_hosts(scenario::Keys& keys, Scenario& scenario) {
  scenario::HostSettings& host = scenario.settings.host;
  keys.derive(kHostKind, host.kind, scenario.runs_programs ? "pcie" : "ideal");
  host.adapter.data_lane = scenario.data_lane();
  plan_nic_stages(keys, scenario.settings.nic);
  if (!scenario.has_workload) {
    for (const char* key :
         {"host.gpudirect", "host.staging_", "nic.queue_pairs", "nic.clear_to_send"})
      keys.set_aside(key, "that is the programs' own choice");
    scenario.settings.driver = {};
  }
  if (scenario.runs_programs) {
    scenario.settings.driver.first_foreign_number = kFirstProgramNumber;
  } else {
    keys.set_aside("nic.max_rd_atomic", "only programs under weft launch post reads and atomics");
    keys.set_aside("program.", "only weft launch runs programs");
  }
  if (!scenario.settings.driver.clear_to_send)
    keys.exclude({"nic.slots", "nic.slot_size"}, "nic.clear_to_send", "without nic.clear_to_send");
  if (scenario.transport().runs_on_cores) note_core_limit(scenario);
  if (!scenario.has_adapters()) {
    keys.exclude({"nic.queue_pair_cache", "nic.translation_cache", "nic.cache_misses",
                  "host.page_size", "host.post_time"},
                 kHostKind, "on an ideal host; set host.kind: pcie");
  }
  if (host.has_pcie()) return plan_pcie(keys, scenario);
  keys.exclude({"pcie.", "host.memory_rate", "host.gpudirect", "host.staging_"}, kHostKind,
               "on an ideal host");
  keys.derive("host.memory_latency", host.memory_latency, 0_ps);
  host.memory_rate = {};
  scenario.settings.driver.staging = {};
}

}  // namespace weft::plan
