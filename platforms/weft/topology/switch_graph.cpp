#include "weft/topology/switch_graph.h"

#include <algorithm>

namespace weft::topology {

SwitchGraph switch_graph_of(const Graph& graph, const std::vector<bool>& down) {
  SwitchGraph hops(graph.switches.size());
  for (std::size_t index = 0; index < graph.cables.size(); ++index) {
    const Cable& cable = graph.cables[index];
    if (!down.empty() && down[index]) continue;
    if (cable.a.kind == NodeKind::Host || cable.b.kind == NodeKind::Host) continue;
    hops[cable.a.node].push_back({cable.b.node, cable.a.port});
    hops[cable.b.node].push_back({cable.a.node, cable.b.port});
  }
  return hops;
}

void Search::run(const SwitchGraph& hops, std::span<const std::uint32_t> sources) {
  distance.assign(hops.size(), kUnreached);
  order.assign(sources.begin(), sources.end());
  for (const std::uint32_t source : sources) distance[source] = 0;
  for (std::size_t next = 0; next < order.size() && order.size() < hops.size(); ++next) {
    const std::uint32_t from = order[next];
    for (const Hop& hop : hops[from]) {
      if (distance[hop.to] != kUnreached) continue;
      distance[hop.to] = distance[from] + 1;
      order.push_back(hop.to);
    }
  }
}

std::vector<std::uint32_t> find_cycle(const std::vector<std::vector<std::uint32_t>>& successors) {
  enum class Visit : std::uint8_t { Never, OnPath, Done };
  std::vector<Visit> visits(successors.size());
  std::vector<std::uint32_t> followed(successors.size());
  std::vector<std::uint32_t> path;
  for (std::uint32_t start = 0; start < successors.size(); ++start) {
    if (visits[start] == Visit::Never) path.push_back(start);
    while (!path.empty()) {
      const std::uint32_t at = path.back();
      visits[at] = followed[at] < successors[at].size() ? Visit::OnPath : Visit::Done;
      if (visits[at] == Visit::Done) {
        path.pop_back();
        continue;
      }
      const std::uint32_t next = successors[at][followed[at]++];
      if (visits[next] == Visit::OnPath) return {std::ranges::find(path, next), path.end()};
      if (visits[next] == Visit::Never) path.push_back(next);
    }
  }
  return {};
}

}  // namespace weft::topology
