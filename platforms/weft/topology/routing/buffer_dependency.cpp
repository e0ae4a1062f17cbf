#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "weft/topology/routing/routes.h"
#include "weft/topology/switch_graph.h"

namespace weft::topology {
namespace {

/// The buffer dependency graph. Its vertices are each switch's ports and port groups. A port waits
/// for a group of the next switch, and a group for its ports, which takes far fewer edges than
/// joining port to port.
class Dependencies {
 public:
  Dependencies(const Graph& graph, const Routes& routes,
               const std::function<bool(const Cable&)>& is_lossless)
      : graph_(graph), routes_(routes) {
    for (std::uint32_t chip = 0; chip < graph.switches.size(); ++chip) {
      const auto first = static_cast<std::uint32_t>(waits_for_.size());
      first_vertex_.push_back(first);
      waits_for_.resize(first + graph.switches[chip].ports.size());
      for (const std::vector<std::uint16_t>& group : routes.switches[chip].groups) {
        std::vector<std::uint32_t>& members = waits_for_.emplace_back();
        for (const std::uint16_t port : group) {
          if (is_lossless(graph.cable_at({NodeKind::Switch, chip, port})))
            members.push_back(first + port);
        }
      }
    }
  }

  void add_routes_to(std::uint32_t leaf) {
    std::vector<bool> reached(graph_.switches.size());
    std::vector<std::uint32_t> pending;
    const auto reach = [&](std::uint32_t chip) {
      if (reached[chip] || group_at(chip, leaf) == kNoRoute) return;
      reached[chip] = true;
      pending.push_back(chip);
    };
    for (std::uint32_t chip = 0; chip < reached.size(); ++chip) {
      if (routes_.switches[chip].own_leaf != kNoLeaf) reach(chip);
    }
    while (!pending.empty()) {
      const std::uint32_t chip = pending.back();
      pending.pop_back();
      for (const std::uint16_t port : routes_.switches[chip].groups[group_at(chip, leaf)]) {
        const std::uint32_t next = graph_.peer({NodeKind::Switch, chip, port}).node;
        if (group_at(next, leaf) == kNoRoute) continue;
        reach(next);
        add_edge(first_vertex_[chip] + port,
                 first_vertex_[next] + ports_of(next) + group_at(next, leaf));
      }
    }
  }

  std::vector<End> cycle() const {
    std::vector<End> ports;
    for (const std::uint32_t vertex : find_cycle(waits_for_)) {
      const auto after = std::ranges::upper_bound(first_vertex_, vertex);
      const auto chip = static_cast<std::uint32_t>(after - first_vertex_.begin() - 1);
      const std::uint32_t port = vertex - first_vertex_[chip];
      if (port < ports_of(chip))
        ports.push_back({NodeKind::Switch, chip, static_cast<std::uint16_t>(port)});
    }
    return ports;
  }

 private:
  std::uint16_t group_at(std::uint32_t chip, std::uint32_t leaf) const {
    return routes_.switches[chip].group_of_leaf[leaf];
  }
  std::uint32_t ports_of(std::uint32_t chip) const {
    return static_cast<std::uint32_t>(graph_.switches[chip].ports.size());
  }
  void add_edge(std::uint32_t from, std::uint32_t to) {
    if (edges_.insert(std::uint64_t{from} << 32 | to).second) waits_for_[from].push_back(to);
  }

  const Graph& graph_;
  const Routes& routes_;
  std::vector<std::uint32_t> first_vertex_;
  std::vector<std::vector<std::uint32_t>> waits_for_;
  boost::unordered_flat_set<std::uint64_t> edges_;
};

}  // namespace

std::vector<End> find_buffer_cycle(const Graph& graph, const Routes& routes,
                                   const std::function<bool(const Cable&)>& is_lossless) {
  Dependencies dependencies(graph, routes, is_lossless);
  for (const SwitchRoutes& own : routes.switches) {
    if (own.own_leaf != kNoLeaf) dependencies.add_routes_to(own.own_leaf);
  }
  return dependencies.cycle();
}

}  // namespace weft::topology
