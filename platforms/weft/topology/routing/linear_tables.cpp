#include <algorithm>
#include <numeric>

#include "weft/topology/routing/routes.h"

namespace weft::topology {
namespace {

/// Picks the port of `group` that has the fewest addresses so far, and counts one more on it.
std::uint16_t assign_port(std::vector<std::uint32_t>& loads,
                          const std::vector<std::uint16_t>& group) {
  const std::uint16_t best =
      *std::ranges::min_element(group, {}, [&](std::uint16_t port) { return loads[port]; });
  ++loads[best];
  return best;
}

}  // namespace

void fill_linear_tables(const Graph& graph, Routes& routes) {
  std::vector<std::vector<std::uint32_t>> loads;  // by switch and port
  std::vector<std::uint32_t> leaves;
  for (std::uint32_t index = 0; index < graph.switches.size(); ++index) {
    loads.emplace_back(graph.switches[index].ports.size());
    routes.switches[index].port_of_address.assign(routes.attachments.size(), kNoRoute);
    if (routes.switches[index].own_leaf != kNoLeaf) leaves.push_back(index);
  }

  const auto follow = [&](std::uint32_t at, std::size_t address) {
    const Attachment& target = routes.attachments[address];
    while (routes.switches[at].port_of_address[address] == kNoRoute) {
      SwitchRoutes& own = routes.switches[at];
      if (own.own_leaf == target.leaf) {
        own.port_of_address[address] = target.port;
        // Its own hosts take a turn too, which keeps this leaf in step with the others.
        if (!own.groups.empty()) assign_port(loads[at], own.groups.front());
        return;
      }
      const std::uint16_t group = own.group_of_leaf[target.leaf];
      if (group == kNoRoute) return;
      own.port_of_address[address] = assign_port(loads[at], own.groups[group]);
      at = graph.peer({NodeKind::Switch, at, own.port_of_address[address]}).node;
    }
  };
  // Addresses go leaf by leaf, because on rails, host order would send a leaf's hosts to one spine.
  std::vector<std::size_t> addresses(routes.attachments.size());
  std::iota(addresses.begin(), addresses.end(), 0);
  std::ranges::stable_sort(addresses, {},
                           [&](std::size_t at) { return routes.attachments[at].leaf; });
  for (const std::size_t address : addresses) {
    if (routes.attachments[address].leaf == kNoLeaf) continue;
    for (const std::uint32_t leaf : leaves) follow(leaf, address);
  }

  // Entries that no host's packet reaches still get a legal port.
  for (SwitchRoutes& own : routes.switches) {
    for (std::uint32_t address = 0; address < routes.attachments.size(); ++address) {
      const std::uint32_t leaf = routes.attachments[address].leaf;
      if (own.port_of_address[address] != kNoRoute || leaf == kNoLeaf) continue;
      if (own.group_of_leaf[leaf] == kNoRoute) continue;
      const std::vector<std::uint16_t>& group = own.groups[own.group_of_leaf[leaf]];
      own.port_of_address[address] = group[address % static_cast<std::uint32_t>(group.size())];
    }
  }
}

}  // namespace weft::topology
