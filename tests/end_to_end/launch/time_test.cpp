#include "end_to_end/launch/launch.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kBackToBack{"--set", "topology.kind=direct"};

// The fourth and the fifth column of perftest's tables.
const std::string kAverageBandwidth = R"(\n \d+ +\d+ +[\d.]+ +([\d.]+))";
const std::string kTypicalLatency = R"(\n \d+ +\d+ +[\d.]+ +[\d.]+ +([\d.]+))";

double gigabits_of(const Launched& run, const std::string& account) {
  return 8 * run[account + "/bytes"] / run[account + "/sending_ns"];
}

TEST(SimulatedTime, ClocksSleepsTimersAndSpinsFollowIt) { expect_passes("clock_checks"); }

TEST(SimulatedTime, AStaticProgramHasItToo) {
  EXPECT_THAT(launch({VERBS_PROGRAMS "/static_clock"}).err,
              HasSubstr("slept 3600.000, computed 0.000000"));
}

// No core counts to 10^8 through memory in under 10 ms.
TEST(SimulatedTime, ComputingCanCostItsMeasuredTime) {
  const Launched run(
      launch({VERBS_PROGRAMS "/static_clock"}, {"--set", "program.cpu_time=measured"}));
  EXPECT_GT(run.printed(R"(computed ([\d.]+))"), 0.01);
}

TEST(SimulatedTime, EachCostHasItsKey) {
  const auto round_trip = [](const std::string& program, const std::string& setting) {
    return pair_of(program + " -n 20", {"--set", setting})["/programs/1/between_posts_ns"];
  };
  // The reader sleeps once in a round trip.
  EXPECT_NEAR(round_trip("ib_read_lat -e", "program.wake_time=25us") -
                  round_trip("ib_read_lat -e", "program.wake_time=15us"),
              10000, 10);
  // The program reads the counter once, and polls once with success.
  const double usual = round_trip("ib_read_lat", "program.clock_time=10ns");
  EXPECT_NEAR(round_trip("ib_read_lat", "program.clock_time=110ns") - usual, 100, 10);
  EXPECT_NEAR(round_trip("ib_read_lat", "program.poll_time=110ns") - usual, 150, 60);
  // Each end posts a receive before it answers.
  EXPECT_NEAR(round_trip("ibv_rc_pingpong -r 2", "program.receive_time=120ns") -
                  round_trip("ibv_rc_pingpong -r 2", "program.receive_time=20ns"),
              200, 20);
  const auto shell_time = [](const std::string& cost) {
    return Launched(
        launch({"true"}, {"--set", "program.syscall_time=" + cost}))["/programs/0/end_ns"];
  };
  EXPECT_NEAR(shell_time("2us") / shell_time("1us"), 2, 0.01);
}

TEST(SimulatedTime, AWaitThatOnlyTheWallClockCouldTimeEndsTheRun) {
  const Outcome outcome =
      launch({"perl -e '$t = pack(\"q2\", 1, 0); syscall(220, 0, 0, 0, $t); print 1 + 1'"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("rank 0 was ended: it used semtimedop with a timeout"));
}

TEST(SimulatedTime, RunsRepeatExactly) {
  const Words ranks{"ib_write_lat -n 50; ib_send_bw -R -e -n 100",
                    "ib_write_lat -n 50 host0; sleep 1; ib_send_bw -R -e -n 100 host0"};
  const Launched first(launch(ranks)), second(launch(ranks));
  EXPECT_THAT(first.output,
              HasSubstr("PSN"));  // which perftest draws from its process id and the time
  EXPECT_EQ(first.output, second.output);
  EXPECT_EQ(first.essence(), second.essence());
}

// A ConnectX-7 was measured at 392.34 Gb/s, and at 1.27 us.
TEST(Perftest, PrintsWhatAConnectX7Measured) {
  EXPECT_NEAR(pair_of("ib_write_bw --report_gbits -n 500", kBackToBack).printed(kAverageBandwidth),
              392.34, 0.02 * 392.34);
  EXPECT_NEAR(pair_of("ib_send_lat -n 100", kBackToBack).printed(kTypicalLatency), 1.27,
              0.03 * 1.27);
}

TEST(Perftest, AgreesWithWeftsAccount) {
  for (const std::string options : {"-n 2000 -s 64", "-n 300 -R", "-n 50 -q 8"}) {
    const Launched run = pair_of("ib_write_bw --report_gbits " + options);
    EXPECT_NEAR(run.printed(kAverageBandwidth) / gigabits_of(run, "/programs/1/messages/0"), 1,
                0.02)
        << options;
  }
  for (const auto& [program, trips] :
       {std::pair("ib_send_lat --use-srq", 2), std::pair("ib_read_lat -R", 1),
        std::pair("ib_write_lat", 2)}) {
    const Launched run = pair_of(std::string(program) + " -n 100");
    EXPECT_NEAR(1000 * trips * run.printed(kTypicalLatency) /
                    run["/programs/1/messages/0/between_posts_ns"],
                1, 0.02)
        << program;
  }
}

TEST(Perftest, TwoPairsShareABottleneck) {
  const std::string program = "ib_write_bw --report_gbits -n 1000 -p ";
  const Launched run(
      launch({program + "1 & " + program + "2; wait", program + "1 host0", program + "2 host0"},
             {"--set", "topology.hosts=3"}));
  EXPECT_NEAR(run.printed(kAverageBandwidth), 392.34 / 2, 0.03 * 392.34 / 2);
  EXPECT_NEAR(gigabits_of(run, "/programs/1") / gigabits_of(run, "/programs/2"), 1, 0.02);
}

TEST(Background, AWorkloadSharesTheFabricAndEndsWithThePrograms) {
  const Words incast{"--set", "topology.hosts=3", "--set",
                     "workload.flows=[{src: 2, dst: 0, size: 1024GiB}]"};
  const std::string program = "ibv_rc_pingpong -n 20";
  const Launched beside = pair_of(program, incast),
                 alone = pair_of(program, incast + Words{"--no-workload"});
  EXPECT_GT(beside["/totals/delivered_bytes"], 0.9 * 392.34 / 8 * beside["/programs/1/end_ns"]);
  EXPECT_GT(beside["/programs/1/between_posts_ns"], alone["/programs/1/between_posts_ns"]);
  EXPECT_EQ(alone["/totals/delivered_bytes"], 2 * 20 * 4096);
}

TEST(Background, AWorkloadSharesTheProgramsOwnNics) {
  const Launched run =
      pair_of("ibv_rc_pingpong -c -e -n 200",
              {"--set", "workload.collectives=[{kind: allreduce, size: 1MiB, start: 200us}]",
               "--set", "sim.payload=true"});
  EXPECT_EQ(run["/collectives/0/wrong"], 0);
  EXPECT_EQ(run["/programs/1/requests"], 200);
}

TEST(Background, AWorkloadThatEndsTooSoonGetsAWarning) {
  EXPECT_THAT(
      pair_of("ibv_rc_pingpong -n 2", {"--set", "workload.flows=[{src: 1, dst: 0, size: 1KiB}]"})
          .output,
      HasSubstr("start it later"));
}

TEST(Timeline, StagesAddUpToThePrintedLatency) {
  const Launched run = pair_of("ib_send_lat -n 100 -s 64 -I 0");
  const std::string messages = "/programs/1/messages/0";
  double sum = 0;
  for (const auto& stage : run.json.at_pointer(messages + "/stages_ns").as_object())
    sum += stage.value().to_number<double>();
  EXPECT_NEAR(sum, 1000 * run.printed(kTypicalLatency), 40);
  EXPECT_EQ(run[messages + "/stages_ns/post"], 50);
  EXPECT_NEAR(run[messages + "/stages_ns/doorbell"], 245, 3);
  EXPECT_NEAR(run[messages + "/stages_ns/payload_fetch"], 2 * 245 + 90, 10);
  EXPECT_EQ(run.json.at_pointer("/programs/1/timeline").as_array().size(), 16);

  // Following the advice saves what it says.
  EXPECT_THAT(run.text(messages + "/advice/0"), HasSubstr("INLINE"));
  const Launched inlined = pair_of("ib_send_lat -n 100 -s 64");
  EXPECT_NEAR(1000 * (run.printed(kTypicalLatency) - inlined.printed(kTypicalLatency)),
              run[messages + "/stages_ns/payload_fetch"], 20);
  EXPECT_TRUE(inlined.json.at_pointer(messages + "/advice").as_array().empty());
}

TEST(Timeline, AdvisesOnFetchedWqesAndLatePolls) {
  EXPECT_THAT(pair_of("ib_send_lat -n 20 -s 230").text("/programs/1/messages/0/advice/0"),
              HasSubstr("fetching the WQE"));
  EXPECT_THAT(pair_of("ib_send_lat -n 20 -e").text("/programs/1/messages/0/advice/0"),
              HasSubstr("ARM_DOORBELL"));
}

}  // namespace
}  // namespace weft::test
