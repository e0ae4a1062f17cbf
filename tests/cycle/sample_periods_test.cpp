#include "weft/runtime/sample_periods.h"

#include <gtest/gtest.h>

namespace weft::runtime {
namespace {

/// By a time in microseconds, of the 500 packets that are offered in each.
using PacketsBy = std::function<double(double)>;

struct Fate {
  PacketsBy at_sources = [](double) { return 0; };
  PacketsBy in_fabric = [](double) { return 0; };
  PacketsBy dropped = [](double) { return 0; };
  PacketsBy lost = [](double) { return 0; };
};

PacketsBy each_microsecond(double packets) {
  return [packets](double time) { return packets * time; };
}

results::Synthetic measure_fate(const Fate& fate) {
  const plan::SyntheticPlan plan{.traffic = {.load = 0.5},
                                 .sources = 10,
                                 .bits_per_second = 8e12,
                                 .packets_per_second = 5e8,
                                 .packet_time = 10_ns,
                                 .unloaded = 900_ns,
                                 .first_period = 1_us,
                                 .last_end = 4096_us,
                                 .tolerance = 0.015};
  SamplePeriods periods(plan);
  while (periods.next() != kNever) {
    const double time = to_ns(periods.next()) / 1e3;
    const auto count = [time](const PacketsBy& packets) { return std::llround(packets(time)); };
    TrafficReading reading{periods.next()};
    reading.backlog = count(fate.at_sources);
    reading.losses = count(fate.lost);
    reading.drops = count(fate.dropped) + reading.losses;
    reading.counters.sent = count(each_microsecond(500)) - reading.backlog;
    reading.counters.accepted = reading.counters.sent - reading.drops - count(fate.in_fabric);
    reading.counters.wire_bytes = 1000 * reading.counters.accepted;
    reading.latencies.add(1_us);
    periods.add(std::move(reading));
  }
  return periods.result().value_or(results::Synthetic{});
}

TEST(SamplePeriods, ASteadyRunEndsAtOnceAndLeavesOutItsFirstQuarter) {
  const results::Synthetic result = measure_fate({});
  EXPECT_EQ(result.from, 8_us);
  EXPECT_EQ(result.until, 32_us);
  EXPECT_DOUBLE_EQ(result.accepted, 0.5);
  EXPECT_FALSE(result.is_saturated);
  EXPECT_EQ(result.latency.value_or(results::Synthetic::Latency{}).wait, 100_ns);
}

TEST(SamplePeriods, GrowingQueuesAndFullBuffersAreSaturationButLinkErrorsAreNot) {
  EXPECT_TRUE(measure_fate({.at_sources = each_microsecond(1)}).is_saturated);
  EXPECT_TRUE(measure_fate({.dropped = each_microsecond(10)}).is_saturated);
  EXPECT_FALSE(measure_fate({.dropped = each_microsecond(1)}).is_saturated);
  const results::Synthetic lossy = measure_fate({.lost = each_microsecond(50)});
  EXPECT_FALSE(lossy.is_saturated);
  EXPECT_DOUBLE_EQ(lossy.accepted, 0.45);
  EXPECT_EQ(lossy.drops, 24U * 50);
}

TEST(SamplePeriods, AQueueOnItsWayToALongMeanIsWaitedFor) {
  const results::Synthetic result =
      measure_fate({.at_sources = [](double time) { return 400 * (1 - std::exp(-time / 30)); }});
  EXPECT_FALSE(result.is_saturated);
  EXPECT_GT(result.from, 30_us);
}

TEST(SamplePeriods, TheThroughputIsThatOnceBuffersAreFull) {
  const results::Synthetic result =
      measure_fate({.at_sources = [](double time) { return 250 * std::max(time - 100, 0.0); },
                    .in_fabric = [](double time) { return 50 * std::min(time, 100.0); }});
  EXPECT_EQ(result.has_converged, true);
  EXPECT_NEAR(result.accepted, 0.25, 0.001);
}

TEST(SamplePeriods, ARunThatNeverSettlesEndsAtItsLimitAndSaysSo) {
  const results::Synthetic result = measure_fate({.in_fabric = each_microsecond(50)});
  EXPECT_EQ(result.has_converged, false);
  EXPECT_EQ(result.until, 4096_us);
}

}  // namespace
}  // namespace weft::runtime
