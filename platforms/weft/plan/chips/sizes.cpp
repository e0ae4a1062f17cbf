#include <algorithm>

#include "weft/plan/chips/chips.h"
#include "weft/plan/policies/policies.h"

namespace weft::plan {
namespace {

void size_switch(scenario::Keys& keys, Scenario& scenario, const Scale& scale) {
  SwitchConfig& config = scenario.settings.switches;
  const std::uint64_t step = std::max<std::uint64_t>(scale.packets_in(config.grading.interval), 2);
  keys.derive("switch.grade_step", config.grading.step, std::min(step * scale.packet, 1_GiB));
}

void size_nic(scenario::Keys& keys, Scenario& scenario, const Scale& scale) {
  NicConfig& nic = scenario.settings.nic;
  const std::uint64_t ports = std::max(scenario.ports_per_nic(scenario.graph.hosts.front()), 1U);
  keys.derive("nic.reorder_buffer", nic.reorder_buffer,
              std::min(2 * scale.packets_in(scale.round_trip) * nic.mtu * ports, 16_GiB));
  // Over PCIe there is a margin, and with small pages, room for the miss that comes before a read.
  const scenario::HostSettings& host = scenario.settings.host;
  const int half_reads = !host.has_pcie() ? 2 : host.adapter.page_size <= 64_KiB ? 6 : 3;
  const std::uint64_t fetching = scale.packets_in(host.read_time(nic.mtu) * half_reads / 2);
  keys.derive("nic.send_buffer", nic.send_buffer, std::min((fetching + 2) * scale.packet, 16_GiB));
  DriverConfig& driver = scenario.settings.driver;
  const std::uint64_t slots =
      ceil_div(scale.fastest_host.bytes_in(2 * scale.round_trip), driver.slot_bytes);
  keys.derive("nic.slots", driver.slots, std::clamp<std::uint64_t>(slots, 16, 1U << 20));
}

void size_reorder_pool(scenario::Keys& keys, Scenario& scenario) {
  NicConfig& nic = scenario.settings.nic;
  const TransportTraits& transport = scenario.transport();
  if (!scenario.traits.nic.tolerates_reordering || transport.is_stateless ||
      transport.runs_on_cores) {
    nic.reorder_pool = NicConfig{}.reorder_pool;
    return keys.exclude({"nic.reorder_pool", "nic.reorder_spill_time"}, "nic.placement",
                        "where the NIC keeps no bitmap of early packets");
  }
  std::vector<std::uint64_t> flows_into(scenario.hosts());
  for (const workload::Flow& flow : scenario.workload.flows) ++flows_into[flow.destination];
  const std::uint64_t senders =
      std::max<std::uint64_t>(scenario.hosts(), std::ranges::max(flows_into));
  const std::uint64_t connections =
      std::max<std::uint64_t>(senders * scenario.settings.driver.queue_pairs, 1024);
  keys.derive("nic.reorder_pool", nic.reorder_pool,
              std::min(connections * nic.retry.window, NicConfig{}.reorder_pool));
  const scenario::HostSettings& host = scenario.settings.host;
  keys.derive("nic.reorder_spill_time", nic.reorder_spill_time,
              std::min<Time>(
                  2 * host.pcie.latency + host.memory_latency + host.memory_time_left_out(), 1_ms));
}

void size_streams(scenario::Keys& keys, Scenario& scenario, const Scale& scale) {
  scenario::Settings& settings = scenario.settings;
  const std::uint64_t segments = ceil_div(scale.fastest.bytes_in(4 * scale.longest_hop),
                                          std::min(settings.nic.mtu, kSlotBytes));
  const std::uint64_t window =
      settings.engines.datapath.slots + settings.nic.retry.ack_interval + segments;
  keys.derive("reduction.window", settings.aggregation.window,
              std::min<std::uint64_t>(window, 1U << 22));
  const scenario::EngineSettings& engines = settings.engines;
  for (const auto& [name, straps] : engines.straps) {
    if (scenario.trees.empty() || engines.engine == "model" || engines.design().name != name)
      keys.exclude({name + "."}, "reduction.engine", "unless that RTL runs");
  }
}

}  // namespace

void size_chips(scenario::Keys& keys, Scenario& scenario, const FabricFacts& facts) {
  scenario::Settings& settings = scenario.settings;
  size_switch(keys, scenario, facts);
  size_streams(keys, scenario, facts);
  size_nic(keys, scenario, facts);
  size_timers(keys, scenario, facts, settings.nic);
  derive_policies_defaults(keys, settings, facts);
  size_reorder_pool(keys, scenario);                        // for the transport's own window
  size_retries(keys, scenario, facts, settings.nic.retry);  // for the transport's own timer
  plan_tracker(keys, scenario);
  size_marking(keys, scenario, facts, settings.switches.marking);
}

}  // namespace weft::plan
