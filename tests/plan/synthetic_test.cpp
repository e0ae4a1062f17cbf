#include <gmock/gmock.h>

#include "plan/load.h"

namespace weft::plan {
namespace {

const std::string kSynthetic =
    "weft: 1\n"
    "topology: {kind: star, hosts: 16}\n"
    "workload: {kind: synthetic}\n";

SyntheticPlan synthetic_plan(const Options& options) {
  return load(kSynthetic, options).synthetic.value_or(SyntheticPlan{});
}

std::vector<std::uint32_t> partners_in(const std::string& pattern, int hosts) {
  return synthetic_plan({"workload.pattern=" + pattern, "topology.hosts=" + std::to_string(hosts)})
      .traffic.partners;
}

TEST(SyntheticPlan, PatternsAreBookSims) {
  using testing::ElementsAre;
  EXPECT_THAT(partners_in("transpose", 9), ElementsAre(0, 3, 6, 1, 4, 7, 2, 5, 8));
  EXPECT_EQ(partners_in("transpose", 16)[0b0111], 0b1101U);
  EXPECT_EQ(partners_in("bit-complement", 16)[0b0010], 0b1101U);
  EXPECT_THAT(partners_in("tornado", 8), ElementsAre(3, 4, 5, 6, 7, 0, 1, 2));
  EXPECT_THAT(partners_in("tornado", 5), ElementsAre(2, 3, 4, 0, 1));
  const std::vector<std::uint32_t> drawn = partners_in("permutation", 7);
  EXPECT_THAT(drawn, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6));
  for (std::uint32_t host = 0; host < drawn.size(); ++host) EXPECT_NE(drawn[host], host);
}

TEST(SyntheticPlan, PacketsHaveTheFabricsHeadersAndGap) {
  const Options mix{"workload.sizes=[{size: 100, weight: 3}, {size: 1000}]"};
  EXPECT_EQ(load(kSynthetic, mix).largest_packet(), 1026U);
  EXPECT_EQ(synthetic_plan(mix).packet_time, 10_ps * (3 * 126 + 1026) / 4);
  EXPECT_EQ(synthetic_plan({"fabric=roce", "workload.size=1000"}).packet_time,
            10_ps * (1000 + 62 + 20));
}

TEST(SyntheticPlan, SourcesSpreadOverAsManyPathsAsTheFabricsNics) {
  EXPECT_EQ(synthetic_plan({"fabric=roce"}).traffic.entropies, 1U);
  EXPECT_EQ(synthetic_plan({"fabric=roce-pfc"}).traffic.entropies, 16U);
  EXPECT_EQ(synthetic_plan({"fabric=ultra-ethernet"}).traffic.entropies, UetConfig{}.entropies);
}

TEST(SyntheticPlan, KeysOfHostsAreSetAsideAndChangeNothing) {
  const Scenario plain = load(kSynthetic);
  const Scenario other = load(kSynthetic, {"nic.latency=5us", "host.kind=pcie"});
  EXPECT_THAT(other.warnings, testing::Each(testing::HasSubstr("has no effect")));
  EXPECT_EQ(other.warnings.size(), 2U);
  EXPECT_EQ(other.scale.round_trip, plain.scale.round_trip);
  EXPECT_EQ(other.keys.size(), plain.keys.size());
}

TEST(SyntheticPlan, RefusesWhatItCannotRun) {
  const std::pair<Options, const char*> cases[] = {
      {{"workload.pattern=transpose", "topology.hosts=8"}, "needs a square number of hosts"},
      {{"workload.pattern=bit-complement", "workload.hosts=0-11"}, "needs a power of two"},
      {{"workload.pattern=tornado", "topology.hosts=2"}, "needs three hosts"},
      {{"workload.pattern=permutation", "workload.hosts=3"}, "needs two hosts"},
      {{"topology={kind: direct}"}, "their own host, which takes a switch"},
      {{"topology={switches: [{name: a, hosts: 1}, {name: b, hosts: 1}]}"}, "no path leads"},
      {{"workload.hot_share=0.5"}, "unless workload.pattern is hot-spot"},
      {{"workload.pattern=hot-spot", "workload.hot_spots=16"}, "host 16 is out of range"},
      {{"workload={pattern: hot-spot, hosts: 0-3, hot_spots: 4}"}, "not one of workload.hosts"},
      {{"workload.burst=4"}, "unless workload.arrivals is on-off"},
      {{"workload.size=1MiB"}, "a packet's payload is from 1B to 16KiB"},
      {{"workload.size=64", "workload.sizes=[{size: 64}]"}, "beside workload.size"},
      {{"workload.sizes=[{weight: 2}]"}, "an entry has no size"},
      {{"workload.sizes=[]"}, "a mix has 1 to 256 sizes"},
      {{"workload.slot=1us"}, "is longer than a packet"},
      {{"workload.entropies=4"}, "where nothing is hashed"},
      {{"workload.duration=1ms", "workload.tolerance=0.1"}, "beside workload.duration"},
      {{"workload.duration=1ns", "workload.warm_up=0ns"}, "ends before a packet can arrive"},
      {{"workload.duration=10000s"}, "over the limit of 1e+12 packets"},
      {{"workload.load=1e-6", "link.rate=1Gb/s"}, "could outlast the limit"},
      {{"sim.detail=loose"}, "which loose timing lacks"},
      {{"fabric=roce", "switch.routing=engineered"}, "no connections to engineer"},
      {{"server={gpus: 4, nics: 2}"}, "needs a port on every host"},
      {{"workload.jobs=[{kind: synthetic}]"}, "can only be the whole workload"},
      {{"workload={kind: incast, size: 1MiB, pattern: uniform}"}, "for this kind of workload"}};
  for (const auto& [options, cause] : cases)
    EXPECT_THAT(error_of(kSynthetic, options), testing::HasSubstr(cause));
}

}  // namespace
}  // namespace weft::plan
