#include "weft/topology/readers/slurm/slurm_file.h"

#include <algorithm>
#include <utility>

#include "weft/core/error.h"
#include "weft/core/quantity.h"

namespace weft::topology {
namespace {

void add_entry(SlurmFile& slurm, bool is_block, SlurmEntry entry, std::string_view nodes,
               std::string_view children) {
  const Location& where = entry.where;
  if (entry.name.empty() || entry.name.size() > 128)
    throw InputError(where, "a name has from 1 to 128 characters");
  if (!slurm.entries.empty() && is_block != slurm.has_blocks)
    throw InputError(where, "a file lists either switches or blocks, not both");
  if (slurm.entries.size() + 1 >= kMaxSwitches)
    throw InputError(where, "the limit is " + count_of(kMaxSwitches, "switch", "switches"));
  const auto expand = [&](std::string_view list, std::uint64_t max) {
    auto names = expand_host_list(list, std::min(SlurmFile::kMaxNames - slurm.names, max));
    slurm.names += names.size();
    return names;
  };
  try {
    entry.nodes = expand(nodes, kMaxHosts);
    entry.children = expand(children, kMaxSwitches);
  } catch (const ConfigError& error) {
    throw InputError(where, error.what());
  }
  slurm.has_blocks = is_block;
  slurm.entries.push_back(std::move(entry));
}

}  // namespace

void SlurmFile::add_switch(std::string name, std::string_view nodes, std::string_view children,
                           const Location& where) {
  add_entry(*this, false, {.name = std::move(name), .where = where}, nodes, children);
}

void SlurmFile::add_block(std::string name, std::string_view nodes, const Location& where) {
  add_entry(*this, true, {.name = std::move(name), .where = where}, nodes, {});
}

}  // namespace weft::topology
