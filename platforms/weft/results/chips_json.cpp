#include <boost/json/value.hpp>

#include "weft/plan/cost/chip_costs.h"
#include "weft/results/json.h"

namespace weft::results {
namespace {

boost::json::object chip_json(const plan::ChipCost& chip) {
  boost::json::array memories;
  for (const auto& [name, entries, bits_each, key] : chip.memories) {
    memories.push_back(boost::json::object{{"block", name},
                                           {"entries", entries},
                                           {"bits_each", bits_each},
                                           {"bits", entries * bits_each},
                                           {"key", key}});
  }
  boost::json::array parts;
  for (const auto& [name, area, watts] : chip.parts)
    parts.push_back(boost::json::object{{"part", name}, {"area_mm2", area}, {"power_w", watts}});
  return {{"preset", chip.preset},
          {"ports", chip.ports},
          {"rate_Gbps", static_cast<double>(chip.rate.bits_per_second) / 1e9},
          {"memory_bits", chip.bits()},
          {"area_mm2", chip.square_millimetres()},
          {"power_w", chip.watts()},
          {"memories", std::move(memories)},
          {"parts", std::move(parts)}};
}

}  // namespace

void add_chips_json(boost::json::object& all, const plan::Scenario& scenario,
                    const Results& results) {
  boost::json::object chips;
  for (const plan::ChipCost& chip : plan::chip_costs(scenario)) chips[chip.role] = chip_json(chip);
  all["chips"] = std::move(chips);
  boost::json::array blocks;
  for (const SwitchBlock& block : results.switch_blocks) {
    blocks.push_back(boost::json::object{{"block", block.name},
                                         {"place", block.place},
                                         {"cycles", boost::json::value_from(block.cycles)},
                                         {"busy", block.busy},
                                         {"occupancy", boost::json::value_from(block.occupancy)},
                                         {"stall_ns", to_ns(block.stall)}});
  }
  all["switch_blocks"] = std::move(blocks);
}

}  // namespace weft::results
