#include <gmock/gmock.h>

#include "results/two_hosts.h"
#include "weft/results/json.h"
#include "weft/results/sweep.h"

namespace weft::results {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;
using testing::Pair;

Measures measures_of(const Results& results, const plan::Scenario& scenario = two_hosts()) {
  return measure(scenario, results, results_json(scenario, results));
}

/// A sweep of one key. Each value has a finish time for each seed, or 0 if that run stalled.
Sweep sweep_of(const std::map<std::string, std::vector<double>>& times) {
  Sweep sweep{.axes = {{"key"}}};
  std::vector<Measures> measures;
  for (const auto& [value, by_seed] : times) {
    for (const double time : by_seed) {
      sweep.points.push_back(
          {.values = {value}, .status = time > 0 ? PointStatus::Complete : PointStatus::Stalled});
      measures.push_back(time > 0 ? Measures{{{"finish_ns", time}}, "finish_ns"} : Measures{});
    }
  }
  add_figures(sweep, measures);
  add_groups(sweep);
  return sweep;
}

TEST(SweepFigures, FlowTimesHaveNearestRankPercentiles) {
  Results results{.finish = 1_us, .totals = {.drops = 3}};
  for (int time = 200; time > 0; --time)
    results.flows.push_back({0, 1, 1, 5_ns, (5 + time) * 1_ns});
  const Measures measures = measures_of(results);
  EXPECT_THAT(
      measures.figures,
      IsSupersetOf({Pair("flow_mean_ns", 100.5), Pair("flow_p50_ns", 100.0),
                    Pair("flow_p99_ns", 198.0), Pair("flow_max_ns", 200.0),
                    Pair("finish_ns", 1000.0), Pair("host_Gbps", 400.0), Pair("drops", 3.0)}));
}

TEST(SweepFigures, ARunThatStalledHasTotalsButNoTimes) {
  const Measures measures =
      measures_of({.status = Status::Stalled, .finish = 1_us, .totals = {.pauses = 9}});
  EXPECT_THAT(measures.figures, Contains(Pair("pauses", 9.0)));
  EXPECT_THAT(measures.figures, Not(Contains(Key("finish_ns"))));
}

TEST(SweepFigures, TheHeadlineSuitsTheWorkload) {
  EXPECT_EQ(measures_of({}).headline, "finish_ns");
  EXPECT_EQ(
      measures_of({}, two_hosts("{src: 0, dst: 1, size: 1}, {src: 0, dst: 1, size: 1, start: 1us}"))
          .headline,
      "flow_p99_ns");
  EXPECT_EQ(measures_of({.collectives = {{.bytes = 8, .time = 1_ns}}}).headline, "busbw_GBps");
  EXPECT_EQ(measures_of({.jobs = {{.times = Job::Times{}}}}).headline, "job_mean_ns");
}

TEST(SweepGroups, SpreadIsOverTheSeedsThatCompleted) {
  const Sweep sweep = sweep_of({{"a", {10, 0, 20, 60}}, {"b", {5}}});
  ASSERT_EQ(sweep.groups.size(), 2U);
  EXPECT_EQ(sweep.groups[0].complete, 3U);
  const Sweep::Spread spread = sweep.groups[0].figures[sweep.headline].value();
  EXPECT_EQ(std::tuple(spread.mean, spread.min, spread.max), std::tuple(30, 10, 60));
  EXPECT_DOUBLE_EQ(spread.deviation.value(), std::sqrt((400 + 100 + 900) / 2.0));
  EXPECT_FALSE(sweep.groups[1].figures[sweep.headline].value().deviation);
}

TEST(SweepGroups, TheBestHasTheLowestMeanAndNoFailedSeed) {
  const Sweep sweep = sweep_of({{"a", {10, 50}}, {"b", {1, 0}}, {"c", {25, 25}}});
  const boost::json::value json = sweep_json(sweep);
  EXPECT_EQ(json.at("best"), 2);
  EXPECT_EQ(json.at("status"), "failed");
  EXPECT_EQ(json.at_pointer("/groups/0/figures/finish_ns/mean"), 30.0);
  EXPECT_EQ(json.at_pointer("/points/3/status"), "stalled");
}

}  // namespace
}  // namespace weft::results
