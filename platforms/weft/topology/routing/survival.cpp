#include "weft/topology/routing/survival.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <set>

namespace weft::topology {
namespace {

/// The connected components of the live cables. Hosts forward nothing, so their ports are not
/// joined to each other.
class Components {
 public:
  Components(const Graph& graph, const DownCables& down)
      : graph_(graph), sets_(graph.switches.size() + graph.cables.size()) {
    for (std::uint32_t index = 0; index < graph.cables.size(); ++index) {
      if (!down.empty() && down[index]) continue;
      for (const End& end : {graph.cables[index].a, graph.cables[index].b}) {
        if (end.kind == NodeKind::Switch)
          sets_.union_set(std::size_t{end.node}, graph.switches.size() + index);
      }
    }
  }

  std::size_t of_switch(std::size_t index) { return sets_.find_set(index); }
  std::size_t of_cable(std::size_t index) { return sets_.find_set(graph_.switches.size() + index); }

 private:
  const Graph& graph_;
  boost::disjoint_sets_with_storage<> sets_;
};

/// Follows the tables towards one leaf, over live cables.
class Walk {
 public:
  Walk(const Graph& graph, const Routes& routes, const DownCables& down, std::uint32_t last)
      : graph_(graph),
        routes_(routes),
        down_(down),
        leaf_(routes.switches[last].own_leaf),
        known_(graph.switches.size(), Known::Nothing) {
    known_[last] = Known::Arrives;
  }

  // Not recursive, because a chain of switches can be thousands long.
  bool arrives_from(std::uint32_t start) {
    for (pending_.push_back(start); !pending_.empty();) {
      const std::uint32_t at = pending_.back();
      if (known_[at] == Known::Nothing) known_[at] = look_ahead(at);
      if (known_[at] != Known::Nothing) pending_.pop_back();
    }
    return known_[start] == Known::Arrives;
  }

 private:
  enum class Known : std::uint8_t { Nothing, Arrives, Fails };

  Known look_ahead(std::uint32_t at) {
    const SwitchRoutes& own = routes_.switches[at];
    if (own.group_of_leaf[leaf_] == kNoRoute) return Known::Fails;
    for (const std::uint16_t port : own.groups[own.group_of_leaf[leaf_]]) {
      if (down_[graph_.switches[at].ports[port].cable]) continue;
      const std::uint32_t next = graph_.peer({NodeKind::Switch, at, port}).node;
      if (known_[next] == Known::Nothing) pending_.push_back(next);
      if (known_[next] != Known::Fails) return known_[next];
    }
    return Known::Fails;
  }

  const Graph& graph_;
  const Routes& routes_;
  const DownCables& down_;
  std::uint32_t leaf_;
  std::vector<Known> known_;
  std::vector<std::uint32_t> pending_;
};

}  // namespace

bool routes_suffice(const Graph& graph, const Routes& healthy, const Routes& routes,
                    const DownCables& down) {
  Components components(graph, down);
  std::vector<std::uint32_t> leaves;
  for (std::uint32_t index = 0; index < graph.switches.size(); ++index) {
    if (healthy.switches[index].own_leaf != kNoLeaf) leaves.push_back(index);
  }
  for (const std::uint32_t last : leaves) {
    Walk walk(graph, routes, down, last);
    for (const std::uint32_t first : leaves) {
      const bool is_wanted =
          healthy.switches[first].group_of_leaf[healthy.switches[last].own_leaf] != kNoRoute &&
          components.of_switch(first) == components.of_switch(last);
      if (is_wanted && !walk.arrives_from(first)) return false;
    }
  }
  return true;
}

CutOff find_cut_off(const Graph& graph, const DownCables& down) {
  Components planes(graph, {});
  Components components(graph, down);
  std::map<std::size_t, std::pair<std::uint32_t, std::uint32_t>> sizes;  // host ports, switches
  for (std::size_t index = 0; index < graph.switches.size(); ++index)
    ++sizes[components.of_switch(index)].second;
  for (const Node& host : graph.hosts) {
    for (const Port& port : host.ports) ++sizes[components.of_cable(port.cable)].first;
  }
  std::map<std::size_t, std::size_t> largest;  // by plane
  for (const Node& host : graph.hosts) {
    for (const Port& port : host.ports) {
      if (down[port.cable]) continue;
      const std::size_t component = components.of_cable(port.cable);
      std::size_t& best = largest.try_emplace(planes.of_cable(port.cable), component).first->second;
      if (sizes[component] > sizes[best]) best = component;
    }
  }
  CutOff cut;
  for (std::uint32_t host = 0; host < graph.hosts.size(); ++host) {
    const std::vector<Port>& ports = graph.hosts[host].ports;
    const auto lost = std::ranges::count_if(ports, [&](const Port& port) {
      return down[port.cable] ||
             largest.at(planes.of_cable(port.cable)) != components.of_cable(port.cable);
    });
    if (lost > 0) (lost == std::ssize(ports) ? cut.hosts : cut.partly).push_back(host);
  }
  return cut;
}

std::vector<std::uint32_t> cables_of_plane(const Graph& graph, std::uint32_t plane) {
  Components components(graph, {});
  std::set<std::size_t> own;
  std::set<std::size_t> others;
  for (const Node& host : graph.hosts) {
    for (std::size_t port = 0; port < host.ports.size(); ++port)
      (port == plane ? own : others).insert(components.of_cable(host.ports[port].cable));
  }
  std::vector<std::uint32_t> cables;
  for (std::uint32_t index = 0; index < graph.cables.size(); ++index) {
    if (!own.contains(components.of_cable(index))) continue;
    if (others.contains(components.of_cable(index))) return {};
    cables.push_back(index);
  }
  return cables;
}

}  // namespace weft::topology
