#pragma once

#include "weft/core/memory_block.h"
#include "weft/plan/scenario.h"

/// What the chips of a scenario would cost in silicon, to a first order.
namespace weft::plan {

struct ChipCost {
  struct Part {
    std::string_view name;
    double square_millimetres = 0;
    double watts = 0;  ///< with every port at full rate
  };

  std::string_view role;  ///< "switch", "spine" or "nic"
  std::string preset;
  std::uint64_t ports = 0;
  Rate rate;  ///< of all of them
  std::vector<MemoryBlock> memories;
  std::vector<Part> parts;

  std::uint64_t bits() const;
  double square_millimetres() const;
  double watts() const;
};

/// Of each kind of chip, the one with the most ports. Loose timing has no chips.
std::vector<ChipCost> chip_costs(const Scenario& scenario);

std::vector<MemoryBlock> switch_memories(const Scenario& scenario, std::uint32_t chip);

}  // namespace weft::plan
