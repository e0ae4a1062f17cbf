#pragma once

#include <map>

#include "weft/input/text_file.h"
#include "weft/workload/readers/chakra/chakra_file.h"

namespace weft::readers {

/// The ranks of each group, by its name. An empty list means all ranks.
using GroupNames = std::map<std::string, std::vector<std::uint32_t>>;

/// Reads {"1": [0, 2], ...}. Throws InputError.
GroupNames read_groups(const TextFile& file);

struct RecordedGroups {
  GroupNames names;
  bool is_cut = false;  ///< PyTorch cut the list short, and these are its whole entries
};

/// Those that PyTorch recorded in a metadata node. Throws InputError.
RecordedGroups recorded_groups(const std::string& file, const std::vector<ChakraNode>& nodes);

}  // namespace weft::readers
