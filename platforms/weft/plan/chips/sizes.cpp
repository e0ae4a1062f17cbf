#include <algorithm>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"
#include "weft/plan/policies/policies.h"

namespace weft::plan {
namespace {

void size_pipes(scenario::Keys& keys, Scenario& scenario, const Scale& scale, std::string_view key,
                SwitchConfig& config) {
  const auto cells_per_clock = [&](std::uint32_t packet) {
    const double packets = static_cast<double>(config.clock.period().count()) /
                           static_cast<double>(scale.fastest.time_for(packet).count());
    return packets * static_cast<double>(ceil_div(packet, config.cell) * config.ports_per_pipe);
  };
  const scenario::Settings& settings = scenario.settings;
  const std::uint32_t min =
      scenario.traits.has_voqs ? settings.switches.cells.largest_group() : scale.packet;
  const double needed = std::max(cells_per_clock(scale.packet), cells_per_clock(min));
  keys.derive(key, config.cells_per_clock, std::min(std::ceil(1.25 * needed), 0x1p30));
}

/// A chip has a fixed number of pipes, so slower ports share one among more.
void share_pipes(scenario::Keys& keys, Scenario& scenario, std::string_view key,
                 const std::string& chip, bool of_spines) {
  double ports = 0;
  double rates = 0;
  for (std::uint32_t index = 0; index < scenario.graph.switches.size(); ++index) {
    if (scenario.is_spine[index] != of_spines) continue;
    ports += static_cast<double>(scenario.graph.switches[index].ports.size());
    rates += static_cast<double>(scenario.rate_of(scenario.graph.switches[index]).bits_per_second);
  }
  if (ports == 0) return;
  const scenario::Preset& silicon = scenario::preset(scenario::PresetKind::Switch, chip);
  const double max_ports = silicon.ports();
  const Rate all_ports{silicon.ports() * silicon.rate().bits_per_second};
  const auto capacity = static_cast<double>(silicon.capacity().value_or(all_ports).bits_per_second);
  const double at_this_rate = std::min(capacity / (rates / ports), max_ports);
  const auto pipes = static_cast<double>(parse_count(silicon.figure("pipes").value));
  SwitchConfig& config = of_spines ? scenario.settings.spines : scenario.settings.switches;
  keys.derive(key, config.ports_per_pipe, std::max(std::round(at_this_rate / pipes), 1.0));
}

void size_switch(scenario::Keys& keys, Scenario& scenario, const Scale& scale) {
  SwitchConfig& config = scenario.settings.switches;
  share_pipes(keys, scenario, "switch.ports_per_pipe", scenario.settings.switch_chip, false);
  if (keys.given("switch.ports_per_pipe") &&
      scenario.settings.spine_chip == scenario.settings.switch_chip) {
    keys.derive("spine.ports_per_pipe", scenario.settings.spines.ports_per_pipe,
                config.ports_per_pipe);
  } else {
    share_pipes(keys, scenario, "spine.ports_per_pipe", scenario.settings.spine_chip, true);
  }
  size_pipes(keys, scenario, scale, "switch.cells_per_clock", config);
  size_pipes(keys, scenario, scale, "spine.cells_per_clock", scenario.settings.spines);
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
  size_retries(keys, scenario, facts, settings.nic.retry);  // for the transport's own timer
  size_marking(keys, scenario, facts, settings.switches.marking);
}

}  // namespace weft::plan
