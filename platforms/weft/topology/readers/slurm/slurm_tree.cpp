#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "weft/core/text.h"
#include "weft/topology/readers/slurm/slurm_file.h"
#include "weft/topology/switch_graph.h"

namespace weft::topology {
namespace {

using Lists = std::vector<std::vector<std::uint32_t>>;

/// Entries are visited in order, so a repeat within one is always the last.
void add_once(std::vector<std::uint32_t>& list, std::uint32_t entry) {
  if (list.empty() || list.back() != entry) list.push_back(entry);
}

Lists find_leaves(const SlurmFile& slurm) {
  Lists leaves;
  std::map<std::string, std::size_t> numbers;
  for (std::uint32_t index = 0; index < slurm.entries.size(); ++index) {
    const SlurmEntry& entry = slurm.entries[index];
    for (const std::string& node : entry.nodes) {
      const std::size_t number = numbers.try_emplace(lower_case(node), leaves.size()).first->second;
      if (number == leaves.size()) leaves.emplace_back();
      add_once(leaves[number], index);
      if (leaves[number].size() <= (slurm.has_blocks ? 1 : kMaxHostPorts)) continue;
      throw InputError(entry.where,
                       slurm.has_blocks
                           ? quote(node) + " is in two blocks"
                           : fmt::format("{} is on more than {} switches, which is the limit",
                                         quote(node), kMaxHostPorts));
    }
  }
  return leaves;
}

Lists find_parents(const std::vector<SlurmEntry>& entries) {
  std::map<std::string, std::uint32_t> numbers;
  for (std::uint32_t index = 0; index < entries.size(); ++index) {
    if (!numbers.emplace(lower_case(printable(entries[index].name)), index).second)
      throw InputError(entries[index].where, quote(entries[index].name) + " is defined twice");
  }
  Lists parents(entries.size());
  for (std::uint32_t index = 0; index < entries.size(); ++index) {
    for (const std::string& child : entries[index].children) {
      const auto found = numbers.find(lower_case(printable(child)));
      if (found == numbers.end())
        throw InputError(entries[index].where, "no line defines the switch " + quote(child));
      add_once(parents[found->second], index);
    }
  }
  return parents;
}

void refuse_cycle(const std::vector<SlurmEntry>& entries, const Lists& parents) {
  constexpr std::size_t kMaxNamed = 8;
  const std::vector<std::uint32_t> cycle = find_cycle(parents);
  if (cycle.empty()) return;
  std::string names;
  for (std::size_t index = 0; index < std::min(cycle.size(), kMaxNamed); ++index)
    names += printable(entries[cycle[index]].name) + " under ";
  names += cycle.size() > kMaxNamed ? "..." : printable(entries[cycle.front()].name);
  throw InputError(entries[cycle.front()].where,
                   "this is not a tree, because switches list each other as children: " + names);
}

std::vector<std::uint32_t> children_first(const Lists& parents) {
  std::vector<std::uint32_t> waiting(parents.size());
  for (const std::vector<std::uint32_t>& above : parents) {
    for (const std::uint32_t parent : above) ++waiting[parent];
  }
  std::vector<std::uint32_t> order;
  for (std::uint32_t index = 0; index < parents.size(); ++index) {
    if (waiting[index] == 0) order.push_back(index);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const std::uint32_t parent : parents[order[next]]) {
      if (--waiting[parent] == 0) order.push_back(parent);
    }
  }
  return order;
}

}  // namespace

SlurmTree::SlurmTree(const SlurmFile& slurm)
    : leaves_of_node(find_leaves(slurm)), parents(find_parents(slurm.entries)) {
  refuse_cycle(slurm.entries, parents);
  upwards = children_first(parents);
}

}  // namespace weft::topology
