#include <gmock/gmock.h>

#include <numeric>

#include "weft/workload/jobs/bound_trace.h"
#include "weft/workload/jobs/open_loop_traffic.h"
#include "weft/workload/jobs/placement.h"
#include "weft/workload/jobs/tag_matcher.h"

namespace weft::workload {
namespace {

using testing::ElementsAre;

TEST(Durations, QuantilesAreWithinAThousandthOfTheSortedOnes) {
  RandomStream random(Seed{3});
  std::vector<Time> times;
  Durations durations;
  for (int index = 0; index < 10'000; ++index)
    durations.add(times.emplace_back(random.next() >> (24 + random.below(30))));
  std::sort(times.begin(), times.end());
  for (const auto& [share, place] : {std::pair{0.5, 4999}, {0.99, 9899}, {0.999, 9989}}) {
    EXPECT_GE(durations.quantile(share), times[place]);
    EXPECT_LE(durations.quantile(share), times[place] + times[place] / 1000);
  }
  EXPECT_EQ(durations.max(), times.back());
  EXPECT_EQ(durations.mean(), std::accumulate(times.begin(), times.end(), 0_ps) / 10'000);
}

TEST(TagMatcher, PairsTheOldestThatFits) {
  TagMatcher matcher;
  EXPECT_FALSE(matcher.post(1, 7, 100));
  EXPECT_FALSE(matcher.post(Step::kAny, 7, 101));
  EXPECT_FALSE(matcher.post(1, 7, 102));
  EXPECT_EQ(matcher.arrive(1, 7), 100U);
  EXPECT_EQ(matcher.arrive(1, 7), 101U);
  EXPECT_EQ(matcher.arrive(2, 7), std::nullopt);
  EXPECT_EQ(matcher.arrive(0, 7), std::nullopt);
  EXPECT_TRUE(matcher.post(Step::kAny, Step::kAny, 103));  // takes the one from 2
  EXPECT_FALSE(matcher.post(2, 7, 104));
  EXPECT_TRUE(matcher.post(0, 7, 105));
}

TEST(SizeDistribution, InterpolatesBetweenItsPoints) {
  const SizeDistribution sizes{{{100, 0.25}, {300, 0.75}, {300, 1}}};
  EXPECT_EQ(sizes.mean(), 100 * 0.25 + 200 * 0.5 + 300 * 0.25);
  EXPECT_EQ(sizes.size_at(0.1), 100U);
  EXPECT_EQ(sizes.size_at(0.5), 200U);
  EXPECT_EQ(sizes.size_at(0.9), 300U);
}

TEST(Skew, GivesTheBusiestRankItsShareOfAnUnchangedTotal) {
  const std::vector<double> weights = skewed_weights(8, 2.5);
  EXPECT_NEAR(weights.front(), 2.5, 1e-9);
  EXPECT_NEAR(std::accumulate(weights.begin(), weights.end(), 0.0), 8, 1e-9);
  EXPECT_TRUE(std::is_sorted(weights.rbegin(), weights.rend()));
}

/// Three leaves of two servers of two GPUs, with host 0 taken.
Scheduler scheduler(Placement placement) {
  std::vector<Scheduler::Site> sites(12);
  for (std::uint32_t host = 0; host < 12; ++host) sites[host] = {host / 2, host / 4};
  Scheduler made(sites, placement, Seed{1});
  made.reserve(std::array{0U});
  return made;
}

TEST(Placement, PacksScattersServersOrFindsTheTightestLeaf) {
  EXPECT_THAT(scheduler(Placement::Packed).place(4), ElementsAre(1, 2, 3, 4));
  Scheduler aware = scheduler(Placement::TopologyAware);
  EXPECT_THAT(aware.place(4), ElementsAre(4, 5, 6, 7));
  EXPECT_THAT(aware.place(2), ElementsAre(2, 3));
  EXPECT_EQ(aware.free_hosts(), 5U);

  std::vector<std::uint32_t> hosts = scheduler(Placement::Scattered).place(11);
  EXPECT_FALSE(std::is_sorted(hosts.begin(), hosts.end()));
  const auto same_server = [](std::uint32_t a, std::uint32_t b) { return a / 2 == b / 2; };
  EXPECT_EQ(std::unique(hosts.begin(), hosts.end(), same_server) - hosts.begin(), 6);
}

}  // namespace
}  // namespace weft::workload
