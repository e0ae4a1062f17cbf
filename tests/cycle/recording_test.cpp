#include <gmock/gmock.h>

#include <numeric>

#include "plan/load.h"
#include "weft/cycle/simulate.h"

namespace weft::cycle {
namespace {

using results::Recording;

double sum_of(const Recording::Series& series) {
  return std::accumulate(series.begin(), series.end(), 0.0);
}

results::Results record(const plan::Options& options) {
  return simulate(plan::load(plan::kStar, options), {.records = true, .records_spans = true});
}

TEST(Recording, ShowsAnIncastAsItHappened) {
  const results::Results results =
      record({"fabric=roce-pfc", "workload.size=8MiB", "switch.buffer=4MB"});
  const Recording& recording = results.recording.value();
  EXPECT_NEAR(sum_of(recording.delivered_bytes), 3 * 8_MiB, 10);
  EXPECT_GT(results.totals.pauses, 0U);
  EXPECT_EQ(sum_of(recording.pauses), results.totals.pauses);
  ASSERT_EQ(recording.flows.size(), 3U);
  for (const Recording::FlowRate& flow : recording.flows)
    EXPECT_NEAR(sum_of(flow.bytes), 8_MiB, 10);

  const std::size_t middle = recording.delivered_bytes.size() / 2;
  EXPECT_EQ(recording.ports[0].name, "switch0 port 1 to host0");
  EXPECT_NEAR(recording.ports[0].busy[middle], 1, 0.001);
  EXPECT_GT(recording.ports[0].queue_bytes[middle], 100'000);
  const Recording::Load& sender = recording.loads[2];  // of the second cable, from host 1
  EXPECT_NEAR(sender.busy, 1 / 3.0, 0.01);
  // It waits for the other two, except at the end, while the buffer drains.
  EXPECT_THAT(sender.stalled,
              testing::AllOf(testing::Le(2 / 3.0), testing::Ge(2 / 3.0 - 4e6 / (3 * 8_MiB))));
  EXPECT_EQ(recording.spans.size(), 3U);
}

TEST(Recording, IsBoundedHoweverLongTheRun) {
  const results::Results results =
      record({"workload={kind: flows, flows: [{src: 0, dst: 1, size: 1MB}, "
              "{src: 0, dst: 1, size: 3MB, start: 10s}]}"});
  const Recording& recording = results.recording.value();
  const auto steps = std::ssize(recording.delivered_bytes);
  EXPECT_THAT(steps, testing::AllOf(testing::Ge(128), testing::Le(257)));
  EXPECT_LT(recording.step * (steps - 1), results.finish);
  EXPECT_GE(recording.step * steps, results.finish);
  EXPECT_EQ(recording.delivered_bytes.front(), 1e6);
  EXPECT_EQ(recording.delivered_bytes.back(), 3e6);
}

TEST(Recording, KeepsOnlyAHostsFirstSpans) {
  // Each of 512 hosts writes 1,022 times, and 512 of those fit.
  const results::Results results =
      record({"topology={kind: fat-tree, hosts: 512}",
              "workload={kind: allreduce, size: 2KiB, channels: 1, library: none}"});
  EXPECT_EQ(results.recording.value().spans.size(), 512U * 512);
  EXPECT_EQ(results.recording.value().spans_left_out, 512U * (1022 + 1 - 512));
}

TEST(Recording, IsAbsentUnlessAskedFor) {
  EXPECT_FALSE(simulate(plan::load(plan::kStar)).recording);
}

}  // namespace
}  // namespace weft::cycle
