#include <map>

#include "weft/topology/routing/routes.h"

namespace weft::topology {
namespace {

constexpr std::uint32_t kOutside = ~0U;

/// The parity-sign rule (Garcia and others, 2013). A hop's class follows from whether it rises in
/// the mesh's order and whether its step is odd, and a packet never turns into a lower class. All
/// hops of one class run the same way, so no cycle closes. Unlike up/down, this leaves every pair
/// about half of its detours, which matters where leaves spray evenly over their spines.
int class_of(std::uint32_t from, std::uint32_t to) {
  const bool is_odd = (from + to) % 2 == 1;
  if (to > from) return is_odd ? 2 : 1;
  return is_odd ? 0 : 3;
}

/// `places` gives each switch's place in the spine's mesh.
void add_detours_at(const Graph& graph, std::uint32_t spine,
                    const std::vector<std::uint32_t>& places, SwitchRoutes& own) {
  std::vector<std::uint32_t> place_at;  // by port
  place_at.reserve(graph.switches[spine].ports.size());
  for (std::size_t port = 0; port < graph.switches[spine].ports.size(); ++port) {
    place_at.push_back(
        places[graph.peer({NodeKind::Switch, spine, static_cast<std::uint16_t>(port)}).node]);
  }
  const auto add_group_to = [&](std::uint32_t target) {
    std::vector<std::uint16_t> ports;
    for (std::size_t port = 0; port < place_at.size(); ++port) {
      const std::uint32_t via = place_at[port];
      if (via != kOutside && via != target && class_of(places[spine], via) <= class_of(via, target))
        ports.push_back(static_cast<std::uint16_t>(port));
    }
    if (ports.empty()) return kNoRoute;
    own.groups.push_back(std::move(ports));
    return static_cast<std::uint16_t>(own.groups.size() - 1);
  };
  std::map<std::uint32_t, std::uint16_t> group_to;
  own.detour_of_leaf.assign(own.group_of_leaf.size(), kNoRoute);
  for (std::size_t leaf = 0; leaf < own.group_of_leaf.size(); ++leaf) {
    if (own.group_of_leaf[leaf] == kNoRoute) continue;
    const std::uint32_t target = place_at[own.groups[own.group_of_leaf[leaf]].front()];
    if (target == kOutside) continue;
    if (!group_to.contains(target)) group_to[target] = add_group_to(target);
    own.detour_of_leaf[leaf] = group_to[target];
  }
}

}  // namespace

void add_detours(const Graph& graph, Routes& routes) {
  std::vector<std::uint32_t> places(graph.switches.size(), kOutside);
  for (const std::vector<std::uint32_t>& mesh : graph.meshes) {
    for (std::uint32_t place = 0; place < mesh.size(); ++place) places[mesh[place]] = place;
    for (const std::uint32_t spine : mesh)
      add_detours_at(graph, spine, places, routes.switches[spine]);
  }
}

}  // namespace weft::topology
