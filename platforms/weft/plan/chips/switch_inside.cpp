#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"

// The pipes, banks, crossbars and replication engine of a switch.
namespace weft::plan {
namespace {

constexpr std::string_view kArchitecture = "switch.architecture";

/// The switches that are built from one configuration.
struct Population {
  double ports = 0;
  double rates = 0;
  std::size_t most_ports = 0;
};

Population population_of(const Scenario& scenario, bool of_spines) {
  Population all;
  for (std::uint32_t index = 0; index < scenario.graph.switches.size(); ++index) {
    if (scenario.is_spine[index] != of_spines) continue;
    const topology::Switch& chip = scenario.graph.switches[index];
    all.ports += static_cast<double>(chip.ports.size());
    all.rates += static_cast<double>(scenario.rate_of(chip).bits_per_second);
    all.most_ports = std::max(all.most_ports, chip.ports.size());
  }
  return all;
}

/// A chip has a fixed number of pipes, so slower ports share one among more.
double ports_per_pipe(const std::string& chip, const Population& all) {
  const scenario::Preset& silicon = scenario::preset(scenario::PresetKind::Switch, chip);
  const double max_ports = silicon.ports();
  const Rate all_ports{silicon.ports() * silicon.rate().bits_per_second};
  const auto capacity = static_cast<double>(silicon.capacity().value_or(all_ports).bits_per_second);
  const double at_this_rate = std::min(capacity / (all.rates / all.ports), max_ports);
  const auto pipes = static_cast<double>(parse_count(silicon.figure("pipes").value));
  return std::max(std::round(at_this_rate / pipes), 1.0);
}

/// Of one of the fastest ports, in full-sized packets.
double cells_a_clock(const Scenario& scenario, const SwitchConfig& config) {
  Rate fastest{1};
  for (const topology::Cable& cable : scenario.graph.cables)
    fastest = std::max(fastest, scenario.rate_of(cable));
  const auto of = [&](std::uint32_t packet) {
    return to_ps(config.clock.period()) / to_ps(fastest.time_for(packet)) *
           static_cast<double>(ceil_div(packet, config.cell));
  };
  const scenario::Settings& settings = scenario.settings;
  const double full = of(wire::largest_packet(scenario.protocol(), settings.nic.mtu));
  return scenario.traits.has_voqs ? std::max(full, of(settings.switches.cells.largest_group()))
                                  : full;
}

void size_pipes_and_banks(scenario::Keys& keys, Scenario& scenario, bool of_spines) {
  scenario::Settings& settings = scenario.settings;
  SwitchConfig& config = of_spines ? settings.spines : settings.switches;
  const std::string& chip = of_spines ? settings.spine_chip : settings.switch_chip;
  const std::string section = of_spines ? "spine." : "switch.";
  const Population all = population_of(scenario, of_spines);
  // Spines of the same chip follow what is given for the other switches.
  const auto derive = [&](const std::string& name, std::uint32_t SwitchConfig::*field,
                          double value) {
    const bool follows = of_spines && chip == settings.switch_chip && keys.given("switch." + name);
    keys.derive(section + name, config.*field, follows ? settings.switches.*field : value);
  };
  derive("ports_per_pipe", &SwitchConfig::ports_per_pipe,
         all.ports > 0 ? ports_per_pipe(chip, all) : 1);
  const double pipe = cells_a_clock(scenario, config) * config.ports_per_pipe;
  derive("cells_per_clock", &SwitchConfig::cells_per_clock,
         std::min(std::ceil(1.25 * pipe), 0x1p30));
  const std::size_t pipes =
      ceil_div(ceil_div(all.most_ports, config.ports_per_pipe), config.slices);
  const double banks = std::clamp(std::ceil(2.5 * pipe * static_cast<double>(pipes)), 1.0, 0x1p16);
  derive("banks", &SwitchConfig::banks, std::bit_ceil(static_cast<std::uint32_t>(banks)));
}

void size_crossbar(scenario::Keys& keys, Scenario& scenario, std::size_t ports) {
  const SwitchConfig& chip = scenario.settings.switches;
  CrossbarConfig& config = scenario.settings.switches.crossbar;
  if (chip.architecture != SwitchArchitecture::Tiled)
    keys.exclude({"switch.tiled."}, kArchitecture, "unless switch.architecture is tiled");
  if (chip.has_shared_buffer())
    return keys.exclude({"switch.crossbar."}, kArchitecture, "with a shared buffer");
  keys.exclude({"switch.banks", "switch.slices", "spine.banks", "spine.slices"}, kArchitecture,
               "unless switch.architecture is shared-buffer");
  const std::uint64_t packet = scenario.largest_packet();
  keys.derive("switch.crossbar.output_buffer", config.output_buffer,
              (config.speedup > 1 ? 32 : 2) * packet);
  keys.derive("switch.tiled.radix", config.tile_radix,
              std::max(std::ceil(std::sqrt(static_cast<double>(ports))), 1.0));
  constexpr std::uint32_t kMaxRows = 64;
  const std::size_t rows = ceil_div(ports, config.tile_radix);
  if (keys.is_in_effect("switch.tiled.radix") && rows > std::max(kMaxRows, config.tile_radix)) {
    keys.fail("switch.tiled.radix",
              fmt::format("{} would need {} rows of tiles, and the limit is {}",
                          count_of(ports, "port"), rows, kMaxRows));
  }
  keys.derive("switch.tiled.row_buffer", config.row_buffer, 4 * packet);
  keys.derive("switch.tiled.column_buffer", config.column_buffer, 4 * packet);
  const LinkConfig& link = scenario.settings.link;
  const bool has_weights = keys.given("link.ets_weights") || link.arbitration.lanes_served() != 0;
  if (config.speedup <= 1 && has_weights && !keys.gives_every_key()) {
    keys.warn(kArchitecture,
              "without a speed-up, packets wait before the crossbar, where lanes take turns "
              "whatever their weights; see switch.crossbar.speedup");
  }
}

}  // namespace

void plan_switch_inside(scenario::Keys& keys, Scenario& scenario) {
  CellConfig& cells = scenario.settings.switches.cells;
  keys.derive("cells.group", cells.group,
              std::min<std::uint64_t>(ceil_div(scenario.largest_packet(), cells.payload), 48));
  size_pipes_and_banks(keys, scenario, false);
  size_pipes_and_banks(keys, scenario, true);
  std::size_t ports = 0;
  std::size_t pipes = 1;
  for (std::uint32_t chip = 0; chip < scenario.graph.switches.size(); ++chip) {
    const std::size_t own = scenario.graph.switches[chip].ports.size();
    ports = std::max(ports, own);
    pipes = std::max(pipes, ceil_div(own, scenario.config_of(chip).ports_per_pipe));
  }
  size_crossbar(keys, scenario, ports);
  constexpr std::string_view kMulticast = "switch.multicast_rate";
  keys.derive(kMulticast, scenario.settings.switches.multicast_rate, pipes);
  if (scenario.trees.empty()) keys.set_aside(kMulticast, "no collective runs in the network");
}

}  // namespace weft::plan
