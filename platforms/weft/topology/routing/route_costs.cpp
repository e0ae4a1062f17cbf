#include "weft/topology/routing/route_costs.h"

#include <algorithm>
#include <map>

namespace weft::topology {

RouteCosts::RouteCosts(const Graph& graph, const Routes& routes, Crossing crossing)
    : graph_(graph),
      routes_(routes),
      crossing_(std::move(crossing)),
      known_(graph.switches.size()) {
  for (const Switch& chip : graph.switches) exits_.emplace_back(chip.ports.size());
  for (const Cable& cable : graph.cables) {
    if (cable.a.kind == NodeKind::Host || cable.b.kind == NodeKind::Host) continue;
    exits_[cable.a.node][cable.a.port] = {cable.b.node, crossing_(cable, cable.b)};
    exits_[cable.b.node][cable.b.port] = {cable.a.node, crossing_(cable, cable.a)};
  }
  find_like_groups();
}

void RouteCosts::find_like_groups() {
  constexpr std::size_t kMinExits = 4;  // a smaller group is as quick to compute as to look up
  std::map<std::vector<Exit>, std::uint32_t> kinds;
  for (std::size_t chip = 0; chip < exits_.size(); ++chip) {
    std::vector<std::uint32_t>& own = kind_of_group_.emplace_back();
    for (const std::vector<std::uint16_t>& ports : routes_.switches[chip].groups) {
      std::uint32_t& kind = own.emplace_back(kUnlike);
      if (ports.size() < kMinExits) continue;
      std::vector<Exit> exits;
      exits.reserve(ports.size());
      for (const std::uint16_t port : ports) exits.push_back(exits_[chip][port]);
      kind = kinds.try_emplace(std::move(exits), kinds.size()).first->second;
    }
  }
}

// Not recursive, because a chain of switches can be thousands long.
Time RouteCosts::to_leaf(std::uint32_t start, std::uint32_t leaf) {
  pending_.push_back(start);
  while (!pending_.empty()) {
    const std::uint32_t at = pending_.back();
    if (known_[at].leaf != leaf) evaluate(at, leaf);
    if (known_[at].leaf == leaf) pending_.pop_back();
  }
  return known_[start].cost;
}

// Sets the cost, or queues the next hops that it waits for.
void RouteCosts::evaluate(std::uint32_t at, std::uint32_t leaf) {
  constexpr std::size_t kMaxShared = std::size_t{1} << 20;
  const SwitchRoutes& own = routes_.switches[at];
  if (own.own_leaf == leaf) {
    known_[at] = {leaf, 0_ps};
    return;
  }
  const std::uint16_t group = own.group_of_leaf[leaf];
  const std::uint32_t kind = kind_of_group_[at][group];
  if (const auto found = kind != kUnlike ? shared_.find({kind, leaf}) : shared_.end();
      found != shared_.end()) {
    known_[at] = {leaf, found->second};
    return;
  }
  Time worst{};
  for (const std::uint16_t port : own.groups[group]) {
    const Exit& exit = exits_[at][port];
    if (known_[exit.to].leaf != leaf) pending_.push_back(exit.to);
    worst = std::max(worst, exit.cost + known_[exit.to].cost);
  }
  if (pending_.back() != at) return;
  known_[at] = {leaf, worst};
  if (kind == kUnlike) return;
  if (shared_.size() == kMaxShared) shared_.clear();
  shared_[{kind, leaf}] = worst;
}

Time RouteCosts::between(const End& from, const End& to) {
  const End& first = graph_.peer(from);
  const Time last_hop = crossing_(graph_.cable_at(to), to);
  if (first.kind == NodeKind::Host) return last_hop;
  return crossing_(graph_.cable_at(from), first) +
         to_leaf(first.node, routes_.switches[graph_.peer(to).node].own_leaf) + last_hop;
}

Time RouteCosts::longest() {
  const std::size_t count = graph_.switches.size();
  std::vector<Time> from_host(count);
  std::vector<Time> to_host(count);
  Time longest{};
  const auto price = [&](const Cable& cable, const End& near, const End& far) {
    if (near.kind == NodeKind::Switch && far.kind == NodeKind::Switch) return;
    Time& worst = near.kind == NodeKind::Switch  ? to_host[near.node]
                  : far.kind == NodeKind::Switch ? from_host[far.node]
                                                 : longest;
    worst = std::max(worst, crossing_(cable, far));
  };
  for (const Cable& cable : graph_.cables) {
    price(cable, cable.a, cable.b);
    price(cable, cable.b, cable.a);
  }

  for (std::uint32_t last = 0; last < count; ++last) {
    const std::uint32_t leaf = routes_.switches[last].own_leaf;
    if (leaf == kNoLeaf) continue;
    for (std::uint32_t first = 0; first < count; ++first) {
      const SwitchRoutes& own = routes_.switches[first];
      if (own.own_leaf == kNoLeaf) continue;
      if (first != last && own.group_of_leaf[leaf] == kNoRoute) continue;
      longest = std::max(longest, from_host[first] + to_leaf(first, leaf) + to_host[last]);
    }
  }
  return longest;
}

}  // namespace weft::topology
