#include "weft/topology/readers/slurm/slurm_file.h"

#include <algorithm>
#include <utility>

#include "weft/core/error.h"
#include "weft/core/quantity.h"

namespace weft::topology {

void SlurmFile::add(bool is_block, std::string name, std::string_view nodes,
                    std::string_view children, const Location& where) {
  if (name.empty() || name.size() > 128)
    throw InputError(where, "a name has from 1 to 128 characters");
  if (!entries.empty() && is_block != has_blocks)
    throw InputError(where, "a file lists either switches or blocks, not both");
  if (entries.size() + 1 >= kMaxSwitches)
    throw InputError(where, "the limit is " + count_of(kMaxSwitches, "switch", "switches"));
  const auto expand = [&](std::string_view list, std::uint64_t max) {
    auto expanded = expand_host_list(list, std::min(kMaxNames - names, max));
    names += expanded.size();
    return expanded;
  };
  try {
    entries.push_back(
        {std::move(name), expand(nodes, kMaxHosts), expand(children, kMaxSwitches), where});
  } catch (const ConfigError& error) {
    throw InputError(where, error.what());
  }
  has_blocks = is_block;
}

}  // namespace weft::topology
