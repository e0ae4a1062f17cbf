#include "weft/topology/routing/routes.h"

#include <fmt/format.h>

#include <map>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/topology/routing/up_down.h"
#include "weft/topology/switch_graph.h"

namespace weft::topology {
namespace {

/// Numbers the addresses and the leaves, and returns the switch of each leaf.
std::vector<std::uint32_t> attach_hosts(const Graph& graph, Routes& routes) {
  std::vector<std::uint32_t> leaves;
  routes.first_address.push_back(0);
  for (std::uint32_t host = 0; host < graph.hosts.size(); ++host) {
    for (std::size_t port = 0; port < graph.hosts[host].ports.size(); ++port) {
      const End& far = graph.peer({NodeKind::Host, host, static_cast<std::uint16_t>(port)});
      Attachment& attachment = routes.attachments.emplace_back();
      if (far.kind == NodeKind::Host) continue;
      std::uint32_t& leaf = routes.switches[far.node].own_leaf;
      if (leaf == kNoLeaf) {
        leaf = static_cast<std::uint32_t>(leaves.size());
        leaves.push_back(far.node);
      }
      attachment = {leaf, far.port};
    }
    routes.first_address.push_back(static_cast<std::uint32_t>(routes.attachments.size()));
  }
  return leaves;
}

void require_table_room(std::uint64_t switches, std::uint64_t entries_each) {
  constexpr std::uint64_t kLargest = 2_GiB;
  const std::uint64_t bytes = switches * entries_each * sizeof(std::uint16_t);
  if (bytes <= kLargest) return;
  throw ConfigError(fmt::format("the forwarding tables of {} would take {}, and the limit is {}",
                                count_of(switches, "switch", "switches"), readable_size(bytes),
                                readable_size(kLargest)));
}

class ShortestRouter {
 public:
  explicit ShortestRouter(const SwitchGraph& hops) : hops_(hops) {}

  void route_to(std::uint32_t destination) { search_.run(hops_, destination); }
  const std::vector<std::uint16_t>& ports_at(std::uint32_t index) {
    ports_.clear();
    for (const Hop& hop : hops_[index]) {
      if (search_.distance[hop.to] < search_.distance[index]) ports_.push_back(hop.port);
    }
    return ports_;
  }

 private:
  const SwitchGraph& hops_;
  Search search_;
  std::vector<std::uint16_t> ports_;
};

template <class Router>
void fill_groups(Router router, const std::vector<std::uint32_t>& leaves, Routes& routes) {
  std::vector<std::map<std::vector<std::uint16_t>, std::uint16_t>> known(routes.switches.size());
  for (SwitchRoutes& own : routes.switches) own.group_of_leaf.assign(leaves.size(), kNoRoute);
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    router.route_to(leaves[leaf]);
    for (std::uint32_t index = 0; index < routes.switches.size(); ++index) {
      const std::vector<std::uint16_t>& ports = router.ports_at(index);
      if (ports.empty()) continue;
      SwitchRoutes& own = routes.switches[index];
      std::uint16_t group = leaf > 0 ? own.group_of_leaf[leaf - 1] : kNoRoute;
      if (group == kNoRoute || own.groups[group] != ports) {
        const auto fresh = static_cast<std::uint16_t>(own.groups.size());
        group = known[index].try_emplace(ports, fresh).first->second;
        if (group == fresh) own.groups.push_back(ports);
      }
      own.group_of_leaf[leaf] = group;
    }
  }
}

void route_leaves(const Graph& graph, const std::vector<std::uint32_t>& leaves, RouteRule rule,
                  const DownCables& down, Routes& routes) {
  std::vector<std::uint32_t> host_counts(graph.switches.size());
  for (const Attachment& attachment : routes.attachments) {
    if (attachment.leaf != kNoLeaf) ++host_counts[leaves[attachment.leaf]];
  }
  SwitchGraph hops = switch_graph_of(graph, down);
  const std::vector<std::uint32_t> tiers = find_tiers(hops, host_counts);
  align_hops(hops, tiers);
  if (rule == RouteRule::Shortest) return fill_groups(ShortestRouter(hops), leaves, routes);
  const std::vector<std::uint32_t> labels = label_switches(hops, tiers);
  fill_groups(UpDownRouter(hops, labels, host_counts), leaves, routes);
}

bool reaches(const Graph& graph, const Routes& routes, const End& from, const End& to) {
  const End& first = graph.peer(from);
  if (first.kind == NodeKind::Host) return first == to;
  const std::uint32_t leaf = routes.attachments[routes.first_address[to.node] + to.port].leaf;
  const SwitchRoutes& own = routes.switches[first.node];
  return leaf != kNoLeaf && (leaf == own.own_leaf || own.group_of_leaf[leaf] != kNoRoute);
}

}  // namespace

Routes compute_routes(const Graph& graph, bool with_linear_tables, RouteRule rule,
                      const DownCables& down) {
  Routes routes;
  routes.switches.resize(graph.switches.size());
  const std::vector<std::uint32_t> leaves = attach_hosts(graph, routes);
  require_table_room(graph.switches.size(),
                     leaves.size() + (with_linear_tables ? routes.attachments.size() : 0));
  route_leaves(graph, leaves, rule, down, routes);
  if (with_linear_tables) fill_linear_tables(graph, routes);
  return routes;
}

bool connects(const Graph& graph, const Routes& routes, const End& from, const End& to) {
  return reaches(graph, routes, from, to) && reaches(graph, routes, to, from);
}

}  // namespace weft::topology
