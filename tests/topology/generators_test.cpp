#include "weft/topology/generators.h"

#include <gmock/gmock.h>

#include <limits>

#include "topology/graphs.h"

namespace weft::topology {
namespace {

using testing::HasSubstr;

template <class Make>
std::string refusal(Make make) {
  try {
    make();
  } catch (const ShapeError& error) {
    return error.key + ": " + error.what();
  }
  return "accepted";
}

TEST(Generators, DirectHasOneCableAPlane) {
  const Graph graph = make_direct(3);
  expect_well_formed(graph);
  EXPECT_TRUE(graph.switches.empty());
  EXPECT_EQ(graph.cables.size(), 3U);
  EXPECT_EQ(graph.hosts.at(1).name, "host1");
  EXPECT_EQ(graph.peer(host_port(0, 2)), host_port(1, 2));
}

TEST(Generators, PortNOfEveryHostIsOnPlaneN) {
  EXPECT_EQ(make_star(5, 1).switches.at(0).name, "switch0");
  const Graph star = make_star(5, 2);
  expect_well_formed(star);
  EXPECT_EQ(star.node(star.peer(host_port(4, 1))).name, "plane1/switch0");
  const Graph tree = make_fat_tree({.hosts = 8, .tiers = 2, .radix = 4, .planes = 2});
  expect_well_formed(tree);
  EXPECT_EQ(tree.node(tree.peer(host_port(5, 0))).name, "plane0/leaf2");
  EXPECT_EQ(tree.node(tree.peer(host_port(5, 1))).name, "plane1/leaf2");
}

TEST(Generators, FatTreesHaveTheSizesOfTheArithmetic) {
  struct Case {
    Shape shape;
    std::size_t leaves, spines, cores, cables;
  };
  const Case cases[] = {{{128, 2, 16}, 16, 8, 0, 128 + 16 * 8},
                        {{64, 2, 16}, 8, 8, 0, 64 + 8 * 8},
                        {{1024, 3, 16}, 128, 128, 64, 3072},
                        {{64, 2, 20, 4}, 4, 4, 0, 64 + 4 * 4},
                        {{12, 2, 10, 1.5}, 2, 4, 0, 12 + 2 * 4},
                        {{12, 2, 12, 0.5}, 3, 8, 0, 12 + 3 * 8},
                        {{8, 2, 7, 1.3333}, 2, 3, 0, 8 + 2 * 3},
                        {{1, 2, 4}, 1, 2, 0, 1 + 2},
                        {{7, 2, 4}, 4, 2, 0, 7 + 4 * 2},
                        {{72, 3, 8}, 18, 20, 16, 72 + 18 * 4 + 20 * 4},
                        {{48, 3, 8, 3}, 8, 4, 8, 48 + 8 * 2 + 4 * 4}};
  for (const Case& expected : cases) {
    SCOPED_TRACE(expected.shape.hosts);
    const Graph graph = make_fat_tree(expected.shape);
    expect_well_formed(graph);
    EXPECT_EQ(graph.hosts.size(), expected.shape.hosts);
    EXPECT_EQ(graph.cables.size(), expected.cables);
    ASSERT_EQ(graph.switches.size(), expected.leaves + expected.spines + expected.cores);
    EXPECT_EQ(graph.switches[expected.leaves].name, "spine0");
    EXPECT_THAT(graph.switches.back().name, HasSubstr(expected.cores > 0 ? "core" : "spine"));
    for (const Switch& chip : graph.switches) EXPECT_LE(chip.ports.size(), expected.shape.radix);
  }
}

TEST(Generators, TwoTiersJoinEveryLeafToEverySpineOnce) {
  const Graph graph = make_fat_tree({64, 2, 16});
  for (std::uint32_t pair = 0; pair < 64; ++pair) {
    EXPECT_EQ(cables_between(graph, pair / 8, 8 + pair % 8), 1U);
    EXPECT_EQ(graph.peer(host_port(pair)).node, pair / 8);
  }
}

TEST(Generators, CompletesAShapeThatFitsTheChip) {
  const auto picked = [](const Shape& shape) {
    const Shape whole = complete(shape, 64);
    return std::pair(whole.tiers, whole.radix);
  };
  EXPECT_EQ(picked({.hosts = 128}), std::pair(2U, 16U));
  EXPECT_EQ(picked({.hosts = 2048}), std::pair(2U, 64U));
  EXPECT_EQ(picked({.hosts = 8192}), std::pair(3U, 32U));
  EXPECT_EQ(picked({.hosts = 1024, .tiers = 3}), std::pair(3U, 16U));
  EXPECT_EQ(picked({.hosts = 129, .radix = 16}), std::pair(3U, 16U));
  for (std::uint32_t hosts = 2; hosts < 200; ++hosts) {
    const Graph graph = make_fat_tree(complete({.hosts = hosts}, 16));
    EXPECT_GT(graph.peer(host_port(hosts - 1)).node, 0U) << hosts << " hosts are on one leaf";
  }
}

TEST(Generators, RefusalsSayWhatWouldFit) {
  const std::pair<Shape, std::string> cases[] = {
      {{8, 2, 7}, "radix: 7 ports do not split 1:1 between down and up; a radix of 6 or 8 would"},
      {{8, 2, 16, 4}, "a radix of 15 or 20 would"},
      {{129, 2, 16}, "hold at most 128 hosts; 129 need a radix of 18 or 3 tiers"},
      {{1025, 3, 16}, "hosts: 3 tiers of radix 16 hold at most 1,024 hosts"},
      {{0, 2, 16}, "hosts: hosts must be from 1 to 262,144"},
      {{~0U, 3, 16}, "hosts: hosts must be from 1 to 262,144"},
      {{8, 4, 16}, "tiers: tiers must be from 2 to 3"},
      {{8, 2, 1}, "radix: radix must be from 2 to 4,096"},
      {{8, 2, 16, 0}, "oversubscription: "},
      {{8, 2, 16, -1}, "oversubscription: "},
      {{8, 2, 16, std::numeric_limits<double>::quiet_NaN()}, "oversubscription: "},
      {{8, 2, 16, std::numeric_limits<double>::infinity()}, "oversubscription: "},
      {{8, 2, 16, 1, 17}, "planes: planes must be from 1 to 16"},
      {{8, 3, 4096}, "switches, and the limit is 32,768"},
      {{262144, 2, 1024, 1, 16}, "8,388,608 cables, and the limit is 4,194,304"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(refusal([&] { make_fat_tree(bad.first); }), HasSubstr(bad.second));
  }
  EXPECT_THAT(refusal([] { make_star(4097, 1); }), HasSubstr("need a fat tree"));
  EXPECT_THAT(refusal([] { make_direct(0); }), HasSubstr("planes: "));
  EXPECT_THAT(refusal([] { complete({.hosts = 1025}, 16); }), HasSubstr("at most 1,024 hosts"));
  EXPECT_THAT(refusal([] { complete({.hosts = 8, .oversubscription = 20}, 16); }),
              HasSubstr("needs leaves of 21 ports, and the chip has 16"));
}

}  // namespace
}  // namespace weft::topology
