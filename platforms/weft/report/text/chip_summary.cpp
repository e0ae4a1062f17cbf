#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/cost/chip_costs.h"
#include "weft/report/text/summary.h"

namespace weft::report {
namespace {

std::string cost_sentence(const plan::ChipCost& chip) {
  return fmt::format("a {} of {} has {} of memory, and takes about {:.0f} mm2 and {:.0f} W",
                     chip.role == "nic" ? "NIC" : chip.role, count_of(chip.ports, "port"),
                     readable_size(chip.bits() / 8), chip.square_millimetres(), chip.watts());
}

}  // namespace

void add_chips(Table& table, const plan::Scenario& scenario) {
  const auto is_given = [&](const MemoryBlock& block) {
    const auto key = std::ranges::find(scenario.keys, block.key, &plan::ResolvedKey::key);
    return key != scenario.keys.end() && key->origin == plan::Origin::Given;
  };
  for (const plan::ChipCost& chip : plan::chip_costs(scenario)) {
    if (std::ranges::any_of(chip.memories, is_given)) table.add({"Silicon", cost_sentence(chip)});
  }
}

std::string chips_section(const plan::Scenario& scenario) {
  std::string text;
  for (const plan::ChipCost& chip : plan::chip_costs(scenario)) {
    Table table;
    for (const auto& [name, entries, bits_each, key] : chip.memories) {
      table.add({std::string(name), readable_size(entries * bits_each / 8),
                 fmt::format("{} of {} bits", readable_count(entries), readable_count(bits_each)),
                 std::string(key)});
    }
    text += fmt::format("\nSilicon: {}\n{}", cost_sentence(chip), table.text(2));
    if (chip.role != "switch") continue;
    const Stages stages = scenario.settings.switches.timed_stages();
    std::vector<std::string> cycles;
    cycles.reserve(stages.size());
    for (std::size_t stage = 0; stage < stages.size(); ++stage)
      cycles.push_back(fmt::format("{} {}", kStageNames[stage], stages[stage].cycles));
    text += fmt::format("  cycles of its stages: {}\n", fmt::join(cycles, ", "));
  }
  return text;
}

}  // namespace weft::report
