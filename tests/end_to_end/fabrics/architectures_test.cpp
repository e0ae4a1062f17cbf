#include <fmt/format.h>
#include <gmock/gmock.h>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

class EachArchitecture : public testing::TestWithParam<std::string> {
 protected:
  static Words on(const Words& settings) {
    return Words{"switch.architecture=" + GetParam(), "sim.check_links=true",
                 "topology={kind: fat-tree, hosts: 16, tiers: 2, radix: 8}"} +
           settings;
  }
  static Results incast(const Words& settings) {
    return run(on(Words{"workload={kind: incast, senders: 12, size: 1MiB}"} + settings));
  }
  static constexpr double kIncastOnTheWire = 12 * 1048576 * 8 / 800.0;
};

TEST_P(EachArchitecture, CreditsLoseNothingAndKeepTheLinkBusy) {
  const Results results = incast({});
  EXPECT_EQ(results["/totals/drops"], 0);
  EXPECT_LT(results["/finish_ns"], 1.05 * kIncastOnTheWire);
}

TEST_P(EachArchitecture, PausesDoLikewise) {
  const Results results = incast({"fabric=roce-pfc", "switch.buffer=6MB"});
  EXPECT_GT(results["/totals/pauses"], 0);
  EXPECT_EQ(results["/totals/drops"], 0);
  EXPECT_LT(results["/finish_ns"], 1.08 * kIncastOnTheWire);
}

TEST_P(EachArchitecture, AQueueMarksAndTrimsWhereverItsPacketsWait) {
  const Results results = incast({"fabric=ultra-ethernet", "sim.payload=true"});
  EXPECT_GT(results["/totals/ecn_marks"], 0);
  EXPECT_GT(results["/totals/trims"], 0);
  EXPECT_EQ(results["/totals/drops"], 0);
}

TEST_P(EachArchitecture, AdaptiveRoutingAvoidsASlowUplink) {
  const Words flows =
      on({"workload.flows=[{src: 0, dst: 4, size: 4MiB}, {src: 1, dst: 5, size: 4MiB}]",
          "link.overrides=[{between: [leaf0, spine0], rate: 100G}]"});
  // Spread evenly, a quarter of the 8 MiB would take 168 us on the slow one.
  EXPECT_LT(run(flows)["/finish_ns"], 55'000);
}

TEST_P(EachArchitecture, SharpSumsAndBroadcasts) {
  for (const char* kind : {"allreduce", "broadcast"}) {
    const Results results =
        run_bound(on({fmt::format("workload={{kind: {}, algorithm: sharp, size: 2MiB}}", kind),
                      "sim.payload=true"}));
    EXPECT_EQ(results.text("/collectives/0/algorithm"), "sharp");
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
    EXPECT_LT(results["/collectives/0/time_ns"], 2097152 * 8 / 800.0 + 5000);
  }
}

TEST_P(EachArchitecture, ADeadLinkLosesNoDataAndLookaheadChangesNothing) {
  for (const char* fabric : {"fabric=infiniband", "fabric=spectrum-x"}) {
    const Words settings =
        on({fabric, "workload={kind: alltoall, size: 1MiB, library: none}", "sim.payload=true",
            "faults=[{at: 4us, link: [leaf0, spine1], state: down}]"});
    const Results results = run(settings);
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
    EXPECT_EQ(results.essence(), run(settings + Words{"sim.lookahead=false"}).essence());
  }
}

TEST_P(EachArchitecture, TheWatchdogEmptiesAQueueWhereverItsPacketsWait) {
  const Results results =
      run(on({"fabric=roce", "host.memory_latency=1ms", "nic={lane_buffer: 64KiB, dma_reads: 1024}",
              "pfc.watchdog=200us", "workload.flows=[{src: 1, dst: 0, size: 1MiB}]"}));
  EXPECT_GT(results["/totals/drops"], 0);
  EXPECT_THAT(results.text("/incidents/0/description"), HasSubstr("paused without a break"));
}

TEST_P(EachArchitecture, ItsConfigRunsAgain) {
  const Results first = incast({"switch.stages.parse.cycles=7"});
  const ScratchFolder folder;
  EXPECT_EQ(run_file(folder.write("config.json", first.text("/config"))).essence(),
            first.essence());
}

INSTANTIATE_TEST_SUITE_P(Switch, EachArchitecture,
                         testing::Values("shared-buffer", "crossbar", "tiled"));

TEST(Crossbars, ADeadlockIsTracedThroughTheirInputs) {
  const Results results = run_file(source_path("platforms/examples/deadlock.yaml"),
                                   {"switch={architecture: crossbar, alpha: 0.1}"});
  EXPECT_EQ(results.text("/incidents/0/kind"), "deadlock");
}

/// Each of 8 hosts sends 1,024 packets of 4,138 bytes, which take 65 cells and 41.38 ns.
const Words kRoundTheStar{"topology={kind: star, hosts: 8}",
                          "workload={kind: permutation, size: 4MiB}"};

void expect_limit(const Words& settings, double nanoseconds, const char* resource,
                  const char* key) {
  const Results results = run(settings);
  EXPECT_NEAR(results["/finish_ns"], nanoseconds, 0.03 * nanoseconds) << key;
  EXPECT_EQ(results.text("/why/limits/0/resource"), resource);
  EXPECT_THAT(results.text("/why/limits/0/description"), HasSubstr(key));
}

TEST(SwitchBlocks, EachLimitsARunAsArithmeticSaysAndIsNamed) {
  expect_limit(kRoundTheStar + Words{"switch.banks=4"}, 8 * 1024 * 65 * 0.8 / 4, "buffer-banks",
               "switch.banks");
  expect_limit(kRoundTheStar + Words{"switch={architecture: crossbar, crossbar: {speedup: 0.4}}"},
               1024 * 41.38 / 0.4, "crossbar", "switch.crossbar.speedup");
  expect_limit({kRoundTheStar[0], "workload.flows=[{src: 0, dst: 1, size: 4MiB}]",
                "switch.stages.lookup.rate=0.005"},
               1024 * 0.8 / 0.005, "pipeline", "switch.stages.lookup.rate");
  for (const char* kind : {"allreduce", "broadcast"}) {
    expect_limit(
        {kRoundTheStar[0], "switch.multicast_rate=0.05",
         fmt::format("workload={{kind: {}, algorithm: sharp, size: 4MiB, library: none}}", kind)},
        8 * 1024 * 0.8 / 0.05, "replication", "switch.multicast_rate");
  }
}

TEST(SwitchBlocks, OccupancyFollowsLittlesLaw) {
  const Results results =
      run(kRoundTheStar + Words{"switch.stages.parse.cycles=100", "nic.ack_interval=256"});
  EXPECT_EQ(results.text("/switch_blocks/0/block"), "parse");
  EXPECT_NEAR(results["/switch_blocks/0/occupancy"], 8 * 1024 * 80 / results["/finish_ns"], 0.2);
}

}  // namespace
}  // namespace weft::test
