#pragma once

#include <vector>

#include "weft/core/memory_block.h"
#include "weft/plan/scenario.h"

namespace weft::plan {

/// The on-chip memories of one NIC, without those that its transport has no use for. Buffers are
/// counted for the lanes that carry data.
std::vector<MemoryBlock> nic_memories(const Scenario& scenario);

}  // namespace weft::plan
