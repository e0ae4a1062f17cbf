#include "end_to_end/launch/launch.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

double half_round_trip_us(const Launched& run) {
  return run["/programs/1/messages/0/between_posts_ns"] / 2000;
}

TEST(Middleware, UcxPrintsSimulatedLatency) {
  for (const std::string fabric : {"infiniband-ndr", "spectrum-x"}) {
    const Launched run =
        pair_of("ucx_perftest -t tag_lat -n 200 -w 10", {"--set", "fabric=" + fabric});
    EXPECT_NEAR(run.printed(R"(Final: +200 +([\d.]+))") / half_round_trip_us(run), 1, 0.02)
        << fabric;
  }
}

TEST(Middleware, LibfabricPrintsSimulatedLatency) {
  const Launched run = pair_of("fi_pingpong -p verbs -e msg -c -I 200 -S 1024");
  EXPECT_NEAR(run.printed(R"(=200 +\S+ +\S+ +\S+ +([\d.]+))") / half_round_trip_us(run), 1, 0.03);
}

TEST(Middleware, RpingChecksItsData) {
  const Launched run(launch({"rping -s -V -C 5 -S 5000", "rping -c -V -C 5 -S 5000 -a host0"}));
  EXPECT_EQ(run["/programs/0/requests"], 5 * 4);  // a read, a write, and a send after each
}

// On a link this slow, a second is few packets.
TEST(Middleware, QperfPrintsTheLinksRate) {
  const Launched run(launch({"qperf", "qperf host0 -t 1 -ub -e 5 -mt 4096 rc_bw quit"},
                            {"--set", "link.rate=1Gb/s"}));
  EXPECT_NEAR(run.printed(R"(bw += +([\d.]+) Mb/sec)"), 1000.0 * 4096 / (4096 + 26), 10);
}

TEST(Sharp, TheCApiSumsOnEitherKindOfTree) {
  for (const std::string elements : {"1", "1000", "100000"}) {
    const Launched run(launch_with({"--ranks", "16", "--sharp", "--", SHARP_SUM_PROGRAM, elements},
                                   "examples/cluster.yaml"));
    EXPECT_EQ(run.printed(R"((\d+) wrong)"), 0);
    EXPECT_EQ(run["/totals/delivered_bytes"], 2 * 16 * 4 * std::stod(elements));
  }
}

TEST(Sharp, FailuresReachTheProgram) {
  EXPECT_THAT(launch_with({"--ranks", "2", SHARP_SUM_PROGRAM}).err,
              HasSubstr("cannot join: No such file"));
  EXPECT_THAT(shell(SHARP_SUM_PROGRAM).err, HasSubstr("cannot join: No such device"));
  for (const std::string harm : {"reduction.double_errors=0.5",
                                 "faults=[{at: 200us, link: [host1, switch0], state: down}]"}) {
    const Outcome outcome =
        launch_with({"--ranks", "2", "--sharp", "--set", harm, "--", SHARP_SUM_PROGRAM, "4000000"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the all-reduce failed: Input/output error")) << harm;
  }
}

class MpiProgram : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(VERBS_PROGRAMS "/mpi_checks"))
      GTEST_SKIP() << "this build has no MPI";
  }

  static Outcome run_checks(const Words& options, const Words& arguments) {
    return launch_with(options + Words{"--", VERBS_PROGRAMS "/mpi_checks"} + arguments,
                       "examples/cluster.yaml");
  }

  const Words two_leaves{"--mpi", "4", "--set",
                         "topology={kind: fat-tree, hosts: 4, tiers: 2, radix: 4}"};
};

// Beyond the program's own bytes there are only MPI's headers, and an all-reduce's second half.
TEST_F(MpiProgram, GivesRightAnswersAndItsBytesCrossTheFabric) {
  for (const std::string fabric : {"infiniband", "spectrum-x", "ultra-ethernet"}) {
    const Launched run(
        run_checks(two_leaves + Words{"--set", "fabric=" + fabric}, {"all", "262144"}));
    EXPECT_EQ(run.printed(R"((\d+) wrong on 4 ranks)"), 0) << fabric;
    const double bytes = run.printed(R"(at least (\d+) bytes)") + 2 * 4 * 262144 / 2.0;
    EXPECT_NEAR(run["/totals/delivered_bytes"] / bytes, 1.005, 0.005) << fabric;
  }
}

TEST_F(MpiProgram, SurvivesALinkFailure) {
  const Words work{"allreduce", "4194304", "4"};
  const Launched healthy(run_checks(two_leaves, work));
  const std::string time = std::to_string(healthy.printed(R"(started at (\d+) us)") + 300) + "us";
  const Launched run(run_checks(
      two_leaves +
          Words{"--set", "faults=[{at: " + time + ", link: [leaf0, spine0], state: down}]"},
      work));
  EXPECT_GT(run["/totals/retransmits"], 0);
  EXPECT_EQ(run.printed(R"((\d+) wrong on 4 ranks)"), 0);
}

// Under one switch, the contract's order is that of the ranks.
TEST_F(MpiProgram, AllReduceThroughTheRtlIsExactAndQuicker) {
  const Words star{"--mpi", "4", "--set", "topology={kind: star, hosts: 4}"}, work{"all", "262144"};
  const Launched hosts(run_checks(star, work)),
      switches(run_checks(star + Words{"--sharp", "--set", "reduction.engine=rtl"}, work));
  EXPECT_GT(hosts.printed(R"((\d+) sums differ)"), 0);
  EXPECT_EQ(switches.printed(R"((\d+) sums differ)"), 0);
  EXPECT_GT(switches["/run/rtl_cycles"], 0);
  EXPECT_LT(switches.printed(R"(bytes: ([\d.]+) us)"), hosts.printed(R"(bytes: ([\d.]+) us)"));
}

TEST_F(MpiProgram, ACrashOrADeadlockNamesItsRank) {
  EXPECT_THAT(run_checks({"--mpi", "3"}, {"abort"}).err,
              HasSubstr("rank 1 ended with status 134 (Aborted)"));
  const Outcome stalled = run_checks({"--mpi", "2", "--timeout", "1"}, {"deadlock"});
  EXPECT_EQ(stalled.status, 1);
  EXPECT_THAT(stalled.err, HasSubstr("rank 1 was ended while"));
}

}  // namespace
}  // namespace weft::test
