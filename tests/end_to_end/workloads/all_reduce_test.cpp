#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>
#include <string>
#include <utility>

#include "end_to_end/program.h"
#include "weft/core/random.h"
#include "weft/packet/reduction.h"

namespace weft::test {
namespace {

Words all_reduce(const std::string& algorithm, int hosts, const std::string& size) {
  return {fmt::format("topology={{kind: fat-tree, hosts: {}}}", hosts),
          fmt::format("workload={{kind: allreduce, algorithm: {}, size: {}}}", algorithm, size)};
}

const Words kWithPayload = {"sim.payload=true"};

TEST(AllReduce, RingAndSharpNearTheLinkRate) {
  const Words radix = {"topology.radix=16"};
  const double bus =
      run_bound(all_reduce("ring", 64, "16MiB") + radix)["/collectives/0/busbw_GBps"];
  const double algorithm =
      run_bound(all_reduce("sharp", 64, "16MiB") + radix)["/collectives/0/algbw_GBps"];
  EXPECT_GT(bus, 93);
  EXPECT_LT(bus, 100.0 * 4096 / 4138);
  EXPECT_GT(algorithm, 92);
  EXPECT_LT(algorithm, 100.0 * 4096 / 4130);
}

TEST(AllReduce, AwkwardRankCountsAndSizesGiveTheRightBits) {
  for (const char* algorithm : {"ring", "sharp"}) {
    for (const int hosts : {1, 2, 3, 7, 72}) {
      for (const int size : {0, 4, 20, 100'004}) {
        const Results results =
            run(all_reduce(algorithm, hosts, std::to_string(size)) + kWithPayload);
        EXPECT_EQ(results["/collectives/0/wrong"], 0) << algorithm << " " << hosts << " " << size;
        EXPECT_EQ(results["/collectives/0/bytes"], size);
      }
    }
  }
}

TEST(AllReduce, EveryTypeAndOperationIsRight) {
  for (std::size_t type = 0; type < kDataTypeNames.size(); ++type) {
    for (std::size_t op = 0; op < kReduceOpNames.size(); ++op) {
      if (!Reduction{DataType(type), ReduceOp(op)}.is_defined()) continue;
      const Words what =
          kWithPayload + Words{fmt::format("workload={{type: {}, op: {}}}", kDataTypeNames[type],
                                           kReduceOpNames[op])};
      EXPECT_EQ(run(all_reduce("ring", 6, "9000") + what)["/collectives/0/wrong"], 0) << what[1];
      EXPECT_EQ(run(all_reduce("sharp", 6, "9000") + what +
                    Words{"reduction.engine=rtl"})["/collectives/0/wrong"],
                0)
          << what[1];
    }
  }
}

TEST(AllReduce, HostsComputeAvgProdAndMulsumInEveryAlgorithm) {
  const std::pair<const char*, const char*> cases[] = {
      {"allreduce", "ring"},         {"allreduce", "tree"},     {"allreduce", "halving-doubling"},
      {"allreduce", "hierarchical"}, {"allreduce", "sharp"},    {"reduce", "tree"},
      {"reduce", "sharp"},           {"reducescatter", "ring"}, {"reducescatter", "sharp"}};
  for (const auto& [kind, algorithm] : cases) {
    std::set<std::string> digests;
    for (const std::string op : {"sum", "avg", "prod", "mulsum"}) {
      for (const std::string type : {"bf16", "int32"}) {
        const std::string what =
            fmt::format("workload={{kind: {}, type: {}, op: {}}}", kind, type, op);
        const Results results =
            run(all_reduce(algorithm, 6, "48000") + kPayload + Words{"server.gpus=2", what} +
                (type == "bf16" ? Words{} : Words{"workload.library=none"}));
        EXPECT_EQ(results["/collectives/0/wrong"], 0) << algorithm << what;
        const bool falls_back = op == "prod" && algorithm == std::string("sharp");
        EXPECT_EQ(results.text("/collectives/0/algorithm") == algorithm, !falls_back);
        if (falls_back) {
          EXPECT_THAT(results.text("/run/warnings"),
                      testing::HasSubstr("switches do not multiply"));
        }
        EXPECT_TRUE(digests.insert(results.text("/collectives/0/digest")).second) << what;
      }
    }
  }
}

TEST(AllReduce, TooFewSlotsSlowTheStreamAndChangeNoBit) {
  const Words scenario = all_reduce("sharp", 16, "2MiB") + kWithPayload;
  const Results roomy = run_bound(scenario);
  // One slot holds a segment for its 16 beats and the whole cascade: 50 cycles or more at depth 16.
  const Results tight = run_bound(scenario + Words{"reduction={slots: 1, depth: 16}"});
  EXPECT_GT(tight["/finish_ns"], 512 * (16 + 4 * 16) * 0.8);
  EXPECT_LT(roomy["/finish_ns"], 512 * 41.3 + 3000);
  EXPECT_EQ(tight.text("/collectives/0/digest"), roomy.text("/collectives/0/digest"));
}

TEST(AllReduce, LossCostsTimeButNoBit) {
  for (const char* algorithm : {"ring", "sharp"}) {
    const Words scenario = all_reduce(algorithm, 12, "512KiB") + kWithPayload;
    const std::string digest = run(scenario).text("/collectives/0/digest");
    for (const std::string placement : {"direct", "reorder", "in-order"}) {
      const Results lossy = run(scenario + Words{"link.loss=0.01", "nic.placement=" + placement});
      EXPECT_EQ(lossy.text("/collectives/0/digest"), digest);
      EXPECT_GT(lossy["/totals/drops"], 0);
      EXPECT_GT(lossy["/totals/retransmits"], 0);
    }
  }
}

/// A scenario drawn from most of the keys that change timing.
Words random_scenario(RandomStream& random) {
  const auto pick = [&](const Words& choices) { return choices[random.below(choices.size())]; };
  return {
      pick({"topology={kind: star, hosts: 5}", "topology={kind: fat-tree, hosts: 11}",
            "topology={kind: fat-tree, hosts: 16, tiers: 3, radix: 4}",
            "topology={kind: fat-tree, hosts: 12, radix: 5, oversubscription: 4, planes: 2}"}),
      pick({"workload={kind: allreduce, algorithm: sharp, type: bf16, size: 70002}",
            "workload={kind: allreduce, algorithm: sharp, size: 100KiB}",
            "workload={kind: allreduce, size: 150000}",
            "workload={kind: permutation, size: 300001}", "workload={kind: incast, size: 200KiB}"}),
      "link.rate=" + pick({"147G", "800G", "1.6T"}),
      "link.latency=" + pick({"1ns", "77.7ns", "1us"}),
      "link.loss=" + pick({"0", "0", "0.01"}),
      "switch.forwarding=" + pick({"cut-through", "store-and-forward"}),
      "switch.latency=" + pick({"0ns", "330ns"}),
      "switch.ports_per_pipe=" + pick({"1", "4"}),
      pick({"switch.lane_buffer=9KiB", "switch.cell=192", "nic.window=3", "nic.queue_depth=1"}),
      "nic.placement=" + pick({"direct", "reorder", "in-order"}),
      "nic.mtu=" + pick({"1000", "4096"}),
      "host.memory_latency=" + pick({"0ns", "400ns"}),
      fmt::format("sim.seed={}", random.next())};
}

TEST(Determinism, ResultsIgnoreLookaheadEngineCheckersAndPayload) {
  RandomStream random(Seed{7});
  for (int trial = 0; trial < 40; ++trial) {
    const Words scenario = random_scenario(random);
    SCOPED_TRACE(testing::PrintToString(scenario));
    const Results base = run(scenario + kWithPayload);
    for (const char* change :
         {"sim.lookahead=false", "reduction.engine=rtl", "sim.check_links=true"}) {
      ASSERT_EQ(run(scenario + kWithPayload + Words{change}).essence(), base.essence()) << change;
    }
    ASSERT_EQ(run(scenario).essence(), base.essence(false));
  }
}

TEST(Determinism, TheSeedMatters) {
  const Words scenario = {"topology={kind: fat-tree, hosts: 16}",
                          "workload={kind: permutation, size: 1MiB}"};
  EXPECT_NE(run(scenario).essence(), run(scenario + Words{"sim.seed=2"}).essence());
}

}  // namespace
}  // namespace weft::test
