#include <fmt/format.h>
#include <gmock/gmock.h>

#include "end_to_end/program.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Words kSharpTree = {"topology={kind: fat-tree, hosts: 16, tiers: 2, radix: 8}",
                          "sim.payload=true"};

/// Entries are written without their braces, and all ask for SHARP.
Words sharp_list(const Words& entries) {
  std::string list;
  for (const std::string& entry : entries) list += "{algorithm: sharp, " + entry + "},";
  return {"workload.collectives=[" + list + "]"};
}

Words each(const Results& results, const std::string& field) {
  Words values;
  for (std::size_t index = 0; index < results.json.at("collectives").as_array().size(); ++index) {
    values.push_back(results.text(fmt::format("/collectives/{}/{}", index, field)));
  }
  return values;
}

TEST(Collectives, EachKindIsRightOnEachTreeAndOnARing) {
  const std::pair<Words, std::string> ways[] = {
      {{"workload.algorithm=ring"}, "null"},
      {{"workload.algorithm=sharp", "reduction.streaming_threshold=0"}, "streaming"},
      {{"workload.algorithm=sharp", "reduction.streaming_threshold=1GiB"}, "low-latency"}};
  // 7 ranks; what reaches memory follows from the kind alone, except on a ring.
  const std::pair<const char*, double> kinds[] = {
      {"allreduce", 7}, {"reduce, root: 5", 1}, {"broadcast, root: 2", 7}, {"reducescatter", 1}};
  for (const auto& [way, tree] : ways) {
    for (const auto& [kind, copies] : kinds) {
      for (const int size : {14, 70'014}) {
        const Results results =
            run_bound(kSharpTree + way +
                      Words{fmt::format(
                          "workload={{kind: {}, size: {}, type: bf16, hosts: [9, 15, 0-2, 4, 8]}}",
                          kind, size)});
        EXPECT_EQ(results["/collectives/0/wrong"], 0) << kind << " " << tree;
        EXPECT_EQ(results.text("/collectives/0/tree"), tree);
        if (tree == "null") continue;
        EXPECT_EQ(results["/totals/delivered_bytes"], size * copies) << kind;
      }
    }
  }
}

TEST(Collectives, StreamsNearTheLinkRate) {
  for (const char* kind : {"allreduce", "reduce", "broadcast", "reducescatter"}) {
    for (const double rate : {400, 1600}) {
      const Results results = run_bound(
          {"topology={kind: fat-tree, hosts: 16, radix: 16}", fmt::format("link.rate={}G", rate),
           fmt::format("workload={{kind: {}, algorithm: sharp, size: 64MiB}}", kind)});
      EXPECT_GT(8 * results["/collectives/0/algbw_GBps"], 0.95 * rate) << kind;
      EXPECT_LT(8 * results["/collectives/0/algbw_GBps"], rate * 4096 / 4130) << kind;
    }
  }
}

TEST(Collectives, ALowLatencyTreeMovesItsOperationsOnceARoundTrip) {
  const Words tree = {"topology={kind: star, hosts: 4}", "link.latency=1us",
                      "reduction.streaming_threshold=1GiB",
                      "workload={kind: allreduce, algorithm: sharp}"};
  // Two NIC crossings, two flights, the switch, the packet twice, and the engine's 24 cycles.
  const double trip_ns = 2 * 300 + 2 * 1000 + 330.4 + 2 * 10.58 + 24 * 0.8;
  EXPECT_NEAR(run_bound(tree + Words{"workload.size=1024"})["/finish_ns"], trip_ns, 3);
  for (const double operations : {2, 8}) {
    const Results results =
        run_bound(tree + Words{"workload.size=1MiB",
                               fmt::format("reduction.group_operations={}", operations)});
    const double bound = operations * 1024 / trip_ns;
    EXPECT_NEAR(results["/collectives/0/algbw_GBps"], bound, 0.01 * bound);
  }
}

TEST(Collectives, NoRankLeavesABarrierBeforeTheLastHasEntered) {
  for (const std::string algorithm : {"ring", "sharp"}) {
    const Results results = run(
        kSharpTree + Words{"workload.collectives=[{job: j, kind: broadcast, size: 4, hosts: [14, "
                           "15], start: 50us}, {job: j, kind: barrier, algorithm: " +
                           algorithm + "}, {job: j, kind: broadcast, size: 4, hosts: [0, 1]}]"});
    EXPECT_EQ(results["/collectives/1/start_ns"], 0);
    EXPECT_GT(results["/collectives/2/start_ns"], 50'000) << algorithm;
  }
}

TEST(Groups, AJobsOverlappingGroupsKeepTheirOrder) {
  const Results results =
      run(kSharpTree + sharp_list({"job: j, kind: allreduce, size: 1MiB, hosts: [7, 5, 6, 4]",
                                   "job: j, kind: allreduce, size: 64, hosts: 0-7"}));
  EXPECT_THAT(each(results, "tree"), ElementsAre("streaming", "low-latency"));
  EXPECT_GT(results["/collectives/1/time_ns"], results["/collectives/0/time_ns"]);
}

TEST(Groups, JobsOnTheSameLeavesStreamAtOnceOverDifferentCables) {
  const Words jobs = sharp_list({"kind: allreduce, size: 4MiB, hosts: [0, 4, 8]",
                                 "kind: allreduce, size: 4MiB, hosts: [1, 5, 9]"});
  const Results results = run_bound(kSharpTree + jobs);
  EXPECT_THAT(each(results, "tree"), ElementsAre("streaming", "streaming"));
  EXPECT_LT(results["/finish_ns"], 1024 * 41.36 + 3000);

  const Results locked_by_switch =
      run_bound(kSharpTree + jobs + Words{"reduction.preset=sharp-v2"});
  EXPECT_THAT(each(locked_by_switch, "algorithm"), ElementsAre("sharp", "ring"));
  EXPECT_THAT(locked_by_switch.text("/run/warnings"),
              HasSubstr("holds the streaming lock of a switch"));
}

TEST(Groups, AFailedLockLeavesTheGroupItsLowLatencyTree) {
  const Results results =
      run(kSharpTree + sharp_list({"kind: allreduce, size: 1MiB, hosts: 0-5",
                                   "job: b, kind: allreduce, size: 1MiB, hosts: 5-9",
                                   "job: b, kind: allreduce, size: 64, hosts: 5-9"}));
  EXPECT_THAT(each(results, "tree"), ElementsAre("streaming", "null", "low-latency"));
  EXPECT_THAT(results.text("/run/warnings"),
              HasSubstr("falling back from sharp to ring: another group holds"));
}

TEST(Groups, BeyondASwitchsRoomOrAJobsQuotaTheyFallBackAndSayWhy) {
  const auto three_groups = [](const std::string& job) {
    return sharp_list({job + "kind: barrier, hosts: [0, 1]", job + "kind: barrier, hosts: [1, 2]",
                       job + "kind: barrier, hosts: [2, 3]"});
  };
  for (const char* shortage :
       {"reduction={groups: 2}", "reduction={operations: 17, job_quota: 1}"}) {
    const Results results = run(kSharpTree + three_groups("") + Words{shortage});
    EXPECT_THAT(each(results, "algorithm"), ElementsAre("sharp", "sharp", "ring"));
    EXPECT_THAT(results.text("/run/warnings"), HasSubstr("has no room for another group"));
  }
  const Words quota = {"reduction={groups: 10, job_quota: 0.2}"};
  const Results one_job = run(kSharpTree + three_groups("job: j, ") + quota);
  EXPECT_THAT(each(one_job, "algorithm"), ElementsAre("sharp", "sharp", "ring"));
  EXPECT_THAT(one_job.text("/run/warnings"), HasSubstr("used up its quota"));
  EXPECT_THAT(each(run(kSharpTree + three_groups("") + quota), "algorithm"),
              testing::Each("sharp"));
}

TEST(Groups, Fp8NeedsVersionFour) {
  const Words fp8 =
      kSharpTree +
      Words{"workload={kind: allreduce, algorithm: sharp, size: 64KiB, type: fp8e4m3}"};
  EXPECT_EQ(run_bound(fp8).text("/collectives/0/algorithm"), "sharp");
  EXPECT_EQ(run_bound(fp8 + Words{"reduction.preset=sharp-v3"}).text("/collectives/0/algorithm"),
            "ring");
}

TEST(Groups, RandomJobsGiveTheSameBitsWithLossAndOnEitherEngine) {
  RandomStream random(Seed{8});
  const auto pick = [&](const Words& choices) { return choices[random.below(choices.size())]; };
  for (int trial = 0; trial < 15; ++trial) {
    Words entries;
    for (int count = 0; count < 6; ++count) {
      const std::string kind =
          pick({"allreduce", "reduce, root: 1", "broadcast, root: 2", "reducescatter", "barrier"});
      entries.push_back(fmt::format("kind: {}, job: {}, start: {}, hosts: {}", kind,
                                    pick({"a", "a", "b", "c"}), pick({"0ns", "0ns", "3us"}),
                                    pick({"all", "0-5", "[15, 6, 11]", "[12-14, 7]"})));
      if (kind == "barrier") continue;
      entries.back() += fmt::format(", size: {}, type: {}", pick({"192", "9600", "120000"}),
                                    pick({"fp32", "bf16", "int8"}));
    }
    const Words scenario =
        kSharpTree + sharp_list(entries) +
        Words{pick({"topology.planes=2", "topology={tiers: 3, radix: 4}", "switch.lane_buffer=9KiB",
                    "reduction.slots=1", "nic.queue_depth=1"})};
    SCOPED_TRACE(testing::PrintToString(scenario));
    const Results clean = run(scenario);
    const Results lossy = run(scenario + Words{"link.loss=0.01"});
    ASSERT_EQ(each(lossy, "digest"), each(clean, "digest"));
    ASSERT_EQ(
        run(scenario + Words{"link.loss=0.01", "reduction.engine=rtl", "sim.check_links=true"})
            .essence(),
        lossy.essence());
  }
}

}  // namespace
}  // namespace weft::test
