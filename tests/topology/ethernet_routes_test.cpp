#include <gmock/gmock.h>

#include "topology/graphs.h"
#include "weft/topology/generators.h"
#include "weft/topology/routing/route_costs.h"
#include "weft/topology/routing/routes.h"

namespace weft::topology {
namespace {

using testing::IsEmpty;

bool always(const Cable& /*cable*/) { return true; }
Rate rate_of(const Cable& cable) { return cable.rate.value_or(400_Gbps); }

Graph ring(std::uint32_t size) {
  Graph graph = switches_with_hosts(std::vector<std::uint32_t>(size, 1));
  for (std::uint32_t index = 0; index < size; ++index) join(graph, index, (index + 1) % size);
  return graph;
}

Routes shortest(const Graph& graph) { return compute_routes(graph, false, RouteRule::Shortest); }

TEST(ShortestRoutes, TakeTheShortWayRoundARing) {
  const Graph graph = ring(7);
  const Routes routes = shortest(graph);
  RouteCosts costs(graph, routes, [](const Cable&, const End&) { return 1_ns; });
  for (std::uint32_t from = 0; from < 7; ++from) {
    for (std::uint32_t step = 1; step < 7; ++step) {
      EXPECT_EQ(costs.between(host_port(from), host_port((from + step) % 7)),
                (2 + std::min(step, 7 - step)) * 1_ns);
    }
  }
}

TEST(BufferCycle, ARingHasOneOnceARouteCrossesTwoOfItsCables) {
  EXPECT_THAT(find_buffer_cycle(ring(3), shortest(ring(3)), always), IsEmpty());
  const Graph graph = ring(5);
  const std::vector<End> cycle = find_buffer_cycle(graph, shortest(graph), always);
  ASSERT_EQ(cycle.size(), 5U);
  for (std::size_t index = 0; index < 5; ++index)
    EXPECT_EQ(graph.peer(cycle[index]).node, cycle[(index + 1) % 5].node);
}

TEST(BufferCycle, OneLossyCableBreaksIt) {
  const Graph graph = ring(5);
  const auto all_but_last = [&](const Cable& cable) { return &cable != &graph.cables.back(); };
  EXPECT_THAT(find_buffer_cycle(graph, shortest(graph), all_but_last), IsEmpty());
}

TEST(BufferCycle, NeverFormsInATreeOrWithUpDownRoutes) {
  const Graph tree = make_fat_tree({50, 3, 6});
  EXPECT_THAT(find_buffer_cycle(tree, shortest(tree), always), IsEmpty());
  RandomStream random({4});
  int cyclic = 0;
  for (int round = 0; round < 100; ++round) {
    const Graph graph = random_graph(random);
    EXPECT_THAT(find_buffer_cycle(graph, compute_routes(graph, false), always), IsEmpty());
    cyclic += find_buffer_cycle(graph, shortest(graph), always).empty() ? 0 : 1;
  }
  EXPECT_GT(cyclic, 10);
}

// A Clos network is rearrangeably non-blocking, so a placement without a shared cable exists.
TEST(TrafficEngineering, PlacesAnyPermutationWithoutACollision) {
  const Graph graph = make_fat_tree({128, 2, 16});
  const Routes routes = shortest(graph);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    RandomStream random({seed});
    std::vector<Demand> demands;
    for (std::uint32_t host = 0; host < 128; ++host) {
      demands.push_back({host_port(host), host_port(host), 1e6});
      std::swap(demands.back().to, demands[random.below(host + 1)].to);
    }
    std::set<std::pair<std::uint32_t, std::uint16_t>> used;
    for (const PlacedPath& path : place_demands(graph, routes, demands, rate_of, {seed})) {
      for (const End& exit : path) EXPECT_TRUE(used.emplace(exit.node, exit.port).second) << seed;
    }
  }
}

TEST(TrafficEngineering, LoadsCablesInProportionToTheirRates) {
  Graph graph = switches_with_hosts({1, 1});
  join(graph, 0, 1, 100_Gbps);
  join(graph, 0, 1, 300_Gbps);
  const std::vector<Demand> demands(16, {host_port(0), host_port(1), 1e6});
  int on_slow = 0;
  for (const PlacedPath& path : place_demands(graph, shortest(graph), demands, rate_of, {}))
    on_slow += path.at(0).port == 1 ? 1 : 0;
  EXPECT_EQ(on_slow, 4);
}

}  // namespace
}  // namespace weft::topology
