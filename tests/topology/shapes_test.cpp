#include <gmock/gmock.h>

#include <map>

#include "topology/graphs.h"
#include "weft/topology/generators.h"
#include "weft/topology/kinds.h"
#include "weft/topology/routing/routes.h"
#include "weft/topology/switch_graph.h"

namespace weft::topology {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

void expect_all_connected(const Graph& graph, const Routes& routes) {
  for (std::uint32_t from = 0; from < graph.hosts.size(); ++from) {
    for (std::uint32_t to = 0; to < from; ++to)
      ASSERT_TRUE(connects(graph, routes, host_port(from), host_port(to))) << from << " " << to;
  }
}

std::size_t max_ports(const Graph& graph) {
  std::size_t max = 0;
  for (const Switch& chip : graph.switches) max = std::max(max, chip.ports.size());
  return max;
}

TEST(Rails, TakeAsFewLeavesAsTheChipAllows) {
  // Hosts, and the tiers and radix for 8 rails on chips of 64 ports.
  for (const auto& [hosts, tiers, radix] : std::vector<std::array<std::uint32_t, 3>>{
           {8, 2, 8}, {32, 2, 8}, {128, 2, 32}, {288, 2, 36}, {2048, 2, 64}, {4096, 3, 64}}) {
    const Shape shape = complete({.hosts = hosts, .rails = 8}, 64);
    EXPECT_EQ(shape.tiers, tiers) << hosts;
    EXPECT_EQ(shape.radix, radix) << hosts;
  }
  EXPECT_THAT([] { make_fat_tree({.hosts = 64, .tiers = 2, .radix = 12, .rails = 8}); },
              ThrowsMessage<ShapeError>(HasSubstr("hold at most 52 hosts")));
}

TEST(Rails, ALeafHasOneRailAndEveryPairARoute) {
  RandomStream random(Seed{1});
  for (int round = 0; round < 100; ++round) {
    const Shape shape = complete({.hosts = 1 + below(random, 100),
                                  .tiers = 2 + below(random, 2),
                                  .oversubscription = 1.0 + below(random, 3),
                                  .planes = 1 + below(random, 2),
                                  .rails = 1 + below(random, 9)},
                                 24);
    const Graph graph = make_fat_tree(shape);
    expect_well_formed(graph);
    EXPECT_LE(max_ports(graph), shape.radix);
    std::map<std::uint32_t, std::uint32_t> rail_of_leaf;
    for (std::uint32_t host = 0; host < shape.hosts; ++host) {
      const std::uint32_t rail = host % shape.rails;
      EXPECT_EQ(rail_of_leaf.emplace(graph.peer(host_port(host)).node, rail).first->second, rail);
    }
    expect_all_connected(graph, compute_routes(graph, false));
  }
}

TEST(Sites, CablesJoinTheTopsAndCloseNoCycle) {
  const std::pair<Graph, std::string> trees[] = {
      {make_star(3, 1), "switch0"},
      {make_fat_tree({.hosts = 16, .tiers = 2, .radix = 8}), "spine0"},
      {make_fat_tree({.hosts = 16, .tiers = 3, .radix = 4}), "core0"}};
  for (const auto& [tree, top] : trees) {
    for (const std::uint32_t cables : {1, 4, 6}) {
      const Graph graph = make_two_sites(tree, cables, 2);
      expect_well_formed(graph);
      EXPECT_EQ(graph.hosts.size(), 2 * tree.hosts.size());
      std::vector<Cable> between;
      std::copy_if(graph.cables.begin(), graph.cables.end(), std::back_inserter(between),
                   [&](const Cable& cable) { return joins_sites(graph, cable); });
      ASSERT_EQ(between.size(), 2 * cables);
      EXPECT_EQ(graph.node(between[cables].b).name, "plane1/site1/" + top);
      const Routes routes = compute_routes(graph, false, RouteRule::Shortest);
      expect_all_connected(graph, routes);
      EXPECT_THAT(find_buffer_cycle(graph, routes, [](const Cable&) { return true; }), IsEmpty());
    }
  }
}

TEST(Dragonfly, HasTheSizesOfTheArithmetic) {
  // 5 groups of 4 leaves and 4 spines; each of 4 meshes has 10 cables.
  const Graph graph = make_dragonfly({.hosts = 80, .radix = 8});
  EXPECT_EQ(graph.switches.size(), 40U);
  EXPECT_EQ(graph.cables.size(), 80U + 5 * 16 + 4 * 10);
  EXPECT_EQ(graph.switches.back().name, "group4/spine3");
  EXPECT_THAT([] { make_dragonfly({.hosts = 81, .radix = 8}); },
              ThrowsMessage<ShapeError>(HasSubstr("spines of 9 ports")));
  EXPECT_THAT([] { make_dragonfly({.hosts = 3, .groups = 4}); },
              ThrowsMessage<ShapeError>(HasSubstr("a host in each")));
}

/// The channel dependency graph, found by walking every path that a packet could take.
class Channels {
 public:
  Channels(const Graph& graph, const Routes& routes, unsigned last_detour)
      : graph_(graph), routes_(routes), last_detour_(last_detour), next_(2 * graph.cables.size()) {
    for (const SwitchRoutes& target : routes.switches) {
      for (std::uint32_t chip = 0; target.own_leaf != kNoLeaf && chip < graph.switches.size();
           ++chip) {
        if (routes.switches[chip].own_leaf != kNoLeaf) walk(chip, target.own_leaf, 0, {});
      }
    }
  }

  bool has_cycle() const { return !find_cycle(next_).empty(); }
  unsigned longest = 0;

 private:
  void walk(std::uint32_t chip, std::uint32_t leaf, unsigned hops,
            std::optional<std::uint32_t> held) {
    longest = std::max(longest, hops);
    const SwitchRoutes& own = routes_.switches[chip];
    const bool may_detour = hops <= last_detour_ && !own.detour_of_leaf.empty();
    for (const std::uint16_t group :
         {own.group_of_leaf[leaf], may_detour ? own.detour_of_leaf[leaf] : kNoRoute}) {
      if (group == kNoRoute) continue;
      for (const std::uint16_t port : own.groups[group]) {
        const End exit = switch_port(chip, port);
        const std::uint32_t channel =
            2 * graph_.switches[chip].ports[port].cable + (graph_.cable_at(exit).a == exit ? 0 : 1);
        if (held) next_[*held].push_back(channel);
        walk(graph_.peer(exit).node, leaf, hops + 1, channel);
      }
    }
  }

  const Graph& graph_;
  const Routes& routes_;
  unsigned last_detour_;
  std::vector<std::vector<std::uint32_t>> next_;
};

Routes with_detours(const Graph& graph) {
  Routes routes = compute_routes(graph, false, RouteRule::Shortest);
  add_detours(graph, routes);
  return routes;
}

TEST(Kinds, EveryGeneratorJoinsItsHostsAndIsAsDeadlockFreeAsItsRowSays) {
  for (const Kind& kind : kinds()) {
    if (kind.generate == nullptr) continue;
    for (const std::uint32_t hosts : {6, 24, 50}) {
      SCOPED_TRACE(std::string(kind.name) + " of " + std::to_string(hosts));
      Shape shape{.hosts = hosts, .planes = 2, .rails = kind.takes("rails") ? 2U : 1U};
      const Graph graph = kind.generate(shape, 64).graph;
      expect_well_formed(graph);
      EXPECT_EQ(graph.hosts.size(), kind.fixed_hosts != 0 ? kind.fixed_hosts : hosts);
      const Routes routes = compute_routes(graph, false, RouteRule::Shortest);
      expect_all_connected(graph, routes);
      const bool has_cycle =
          !find_buffer_cycle(graph, routes, [](const Cable&) { return true; }).empty();
      EXPECT_FALSE(kind.is_deadlock_free && has_cycle);
    }
  }
}

TEST(Dragonfly, DetoursCloseNoCycleOfChannels) {
  RandomStream random(Seed{2});
  for (std::uint32_t round = 0; round < 60; ++round) {
    const std::uint32_t groups = 2 + round % 12;
    const Graph graph = make_dragonfly({.hosts = groups + below(random, 70),
                                        .oversubscription = 1.0 + below(random, 3),
                                        .planes = 1 + below(random, 2),
                                        .groups = groups,
                                        .group_cables = below(random, 3)});
    expect_well_formed(graph);
    const Routes routes = with_detours(graph);
    expect_all_connected(graph, routes);
    const Channels channels(graph, routes, 1);
    EXPECT_FALSE(channels.has_cycle()) << round;
    EXPECT_EQ(channels.longest, groups == 2 ? 3U : 4U) << round;
  }
}

TEST(Dragonfly, ASecondDetourWouldCloseOne) {
  const Graph graph = make_dragonfly({.hosts = 16, .groups = 8});
  EXPECT_TRUE(Channels(graph, with_detours(graph), 2).has_cycle());
}

TEST(Dragonfly, EverySpineKeepsAboutHalfItsDetoursToEveryGroup) {
  for (std::uint32_t groups = 4; groups < 18; ++groups) {
    const Graph graph = make_dragonfly({.hosts = groups, .groups = groups, .group_cables = 1});
    const Routes routes = with_detours(graph);
    for (const std::uint32_t spine : graph.meshes.back()) {
      const SwitchRoutes& own = routes.switches[spine];
      EXPECT_EQ(std::count(own.detour_of_leaf.begin(), own.detour_of_leaf.end(), kNoRoute), 1);
      for (const std::uint16_t group : own.detour_of_leaf) {
        if (group == kNoRoute) continue;
        EXPECT_GE(own.groups[group].size(), groups / 2 - 1);
      }
    }
  }
}

}  // namespace
}  // namespace weft::topology
