#include "weft/plan/cost/chip_costs.h"

#include <numeric>

#include "weft/core/quantity.h"
#include "weft/plan/cost/nic_memories.h"

namespace weft::plan {
namespace {

// A 5 nm process. docs/models/cost.md gives the source of each figure.
constexpr double kSramAreaOfAMebibyte = 0.68;
constexpr double kSramLeakageOfAMebibyte = 0.02;
constexpr double kBankArea = 0.05;
constexpr double kLaneArea = 0.37;
constexpr double kMacAreaOfALane = 0.15;
constexpr double kPipeArea = 4;
constexpr double kWirePitch = 0.08e-3;
constexpr double kLaneRate = 100e9;

// In picojoules a bit.
constexpr double kSramAccess = 0.22;
constexpr double kSerDes = 4.5;
constexpr double kMacAndPipeline = 2.9;
constexpr double kWire = 0.9;

double watts_at(Rate rate, double picojoules) {
  return static_cast<double>(rate.bits_per_second) * picojoules * 1e-12;
}

/// The buffer of a deep-buffer chip is in HBM.
bool has_buffer_off_chip(const std::string& chip) {
  const scenario::Figure* const buffer =
      scenario::preset(scenario::PresetKind::Switch, chip).find("switch.buffer");
  return buffer != nullptr && parse_size(buffer->value) > 1_GiB;
}

/// `copies` counts the buffers that each bit is written to and read from.
void add_common_parts(ChipCost& chip, std::uint64_t sram_bits, double pipes, double banks,
                      double copies) {
  const double mebibytes = static_cast<double>(sram_bits) / 8 / 1_MiB;
  const double lanes = static_cast<double>(chip.rate.bits_per_second) / kLaneRate;
  chip.parts = {
      {"memory", mebibytes * kSramAreaOfAMebibyte + banks * kBankArea,
       mebibytes * kSramLeakageOfAMebibyte + watts_at(chip.rate, 2 * copies * kSramAccess)},
      {"SerDes", lanes * kLaneArea, watts_at(chip.rate, kSerDes)},
      {"MACs and pipes", lanes * kMacAreaOfALane + pipes * kPipeArea,
       watts_at(chip.rate, kMacAndPipeline)}};
}

ChipCost switch_cost(const Scenario& scenario, std::uint32_t index) {
  const scenario::Settings& settings = scenario.settings;
  const SwitchConfig config = settings.switches.on_chip(scenario.config_of(index));
  const topology::Switch& node = scenario.graph.switches[index];
  const bool is_spine = scenario.is_spine[index];
  ChipCost chip{is_spine ? "spine" : "switch",
                is_spine ? settings.spine_chip : settings.switch_chip, node.ports.size(),
                scenario.rate_of(node), switch_memories(scenario, index)};
  const bool is_shared = config.has_shared_buffer();
  const double speedup = is_shared ? 1 : config.crossbar.speedup;
  const double copies = is_shared ? 1 : config.architecture == SwitchArchitecture::Tiled ? 4 : 2;
  std::uint64_t sram_bits = chip.bits();
  for (const MemoryBlock& block : chip.memories) {
    if (has_buffer_off_chip(chip.preset) && block.key == std::string(chip.role) + ".buffer")
      sram_bits -= block.entries * block.bits_each;
  }
  const double banks = is_shared ? static_cast<double>(config.slices_for(chip.ports) * config.banks)
                                 : copies * speedup * static_cast<double>(chip.ports);
  add_common_parts(chip, sram_bits,
                   static_cast<double>(ceil_div(chip.ports, config.ports_per_pipe)), banks, copies);
  // A crossbar is a grid of wires, with the inputs one way and the outputs the other. In a shared
  // buffer, one such grid leads to the banks and another away from them.
  const double port_wires = static_cast<double>(chip.rate.bits_per_second) * speedup /
                            static_cast<double>(config.clock.hertz);
  const double other_wires = is_shared ? 2.0 * 8 * config.cell * config.banks : port_wires;
  chip.parts.push_back({"interconnect", port_wires * other_wires * kWirePitch * kWirePitch,
                        watts_at(chip.rate, kWire)});
  return chip;
}

ChipCost nic_cost(const Scenario& scenario) {
  const topology::Node& host = *std::ranges::max_element(
      scenario.graph.hosts, {}, [](const topology::Node& each) { return each.ports.size(); });
  ChipCost chip{"nic", scenario.settings.nic_chip, scenario.ports_per_nic(host),
                Rate{scenario.rate_of(host).bits_per_second / scenario.settings.host.nics},
                nic_memories(scenario)};
  add_common_parts(chip, chip.bits(), 2, 0, 2);
  chip.parts.push_back({"PCIe", chip.parts[1].square_millimetres, chip.parts[1].watts});
  return chip;
}

}  // namespace

std::uint64_t ChipCost::bits() const {
  std::uint64_t sum = 0;
  for (const MemoryBlock& block : memories) sum += block.entries * block.bits_each;
  return sum;
}

double ChipCost::square_millimetres() const {
  return std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus(),
                               std::mem_fn(&Part::square_millimetres));
}

double ChipCost::watts() const {
  return std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus(),
                               std::mem_fn(&Part::watts));
}

std::vector<ChipCost> chip_costs(const Scenario& scenario) {
  std::vector<ChipCost> chips;
  if (scenario.is_loose()) return chips;
  const std::vector<topology::Switch>& switches = scenario.graph.switches;
  for (const bool of_spines : {false, true}) {
    std::optional<std::uint32_t> largest;
    for (std::uint32_t index = 0; index < switches.size(); ++index) {
      if (scenario.is_spine[index] == of_spines &&
          (!largest || switches[index].ports.size() > switches[*largest].ports.size()))
        largest = index;
    }
    if (largest) chips.push_back(switch_cost(scenario, *largest));
  }
  if (!scenario.is_synthetic()) chips.push_back(nic_cost(scenario));
  return chips;
}

}  // namespace weft::plan
