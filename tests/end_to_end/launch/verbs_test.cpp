#include "end_to_end/launch/launch.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

TEST(Launch, ProgramsSeeOneDevice) {
  const Outcome outcome = launch({"ibv_devinfo -v && ibv_devinfo -l"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("hca_id:\tweft0"), HasSubstr("PORT_ACTIVE"),
                                 HasSubstr("1 HCA found")));
}

TEST(Launch, PingPongsRunOnEachFabric) {
  for (const std::string fabric :
       {"infiniband", "roce", "spectrum-x", "ultra-ethernet", "scheduled"}) {
    for (const std::string program : {"ibv_rc_pingpong -c", "ibv_ud_pingpong -c -g 0",
                                      "ibv_uc_pingpong -c", "ibv_srq_pingpong -c -q 1"})
      EXPECT_EQ(pair_of(program + " -n 20", {"--set", "fabric=" + fabric})["/programs/1/requests"],
                20);
  }
  EXPECT_EQ(pair_of("ibv_rc_pingpong -c -e -N -n 20 -s 100000",
                    {"--set", "link.loss=0.01", "--set", "host.kind=ideal"})["/programs/0/bytes"],
            2e6);
}

TEST(Launch, ProgramsSeeEveryNicOfTheirHost) {
  const Words two_nics{"--set", "topology={kind: fat-tree, hosts: 2, planes: 2}", "--set",
                       "host.nics=2"};
  EXPECT_THAT(launch({"ibv_devices; cat /sys/class/infiniband/weft1/ports/1/state"}, two_nics).err,
              AllOf(HasSubstr("weft0"), HasSubstr("weft1"), HasSubstr("4: ACTIVE")));

  // Two processes of a host, each on a NIC of its own, each have a whole link.
  const auto both = [](const std::string& peer) {
    return "for n in 0 1; do ib_write_bw -n 200 -d weft$n -p 1900$n " + peer + " & done; wait";
  };
  const Launched run(launch({both(""), both("host0")}, two_nics));
  EXPECT_NEAR(8 * run["/programs/1/bytes"] / run["/programs/1/sending_ns"], 2 * 392,
              0.03 * 2 * 392);
}

TEST(Launch, PerftestsOtherOperationsRun) {
  for (const std::string program :
       {"ib_send_bw", "ib_read_bw", "ib_atomic_bw", "ib_write_lat", "ib_send_lat -e"})
    EXPECT_EQ(pair_of(program + " -n 50")["/programs/1/requests"], 50) << program;
}

// It asks for a completion queue of one entry. Beside the NIC's own time, a turn has only the post,
// the doorbell's way across PCIe, and the completion's way back.
TEST(Launch, ACompletionDoesNotWaitInASmallQueue) {
  const Results results = pair_of("ib_read_lat -n 50");
  EXPECT_NEAR(results["/programs/1/between_posts_ns"] - results["/programs/1/sending_ns"] / 50,
              50 + 2 * 245, 100);
}

TEST(Launch, VerbsGiveTheProperErrorsAndEvents) { expect_passes("verbs_checks"); }

TEST(Launch, QueuePairsChangeStateAsUnderLinux) { expect_passes("state_checks"); }

TEST(Launch, QueuePairsFailAsUnderLinuxOnEachFabric) {
  for (const std::string fabric : {"infiniband", "roce", "spectrum-x", "ultra-ethernet"})
    expect_passes("error_checks", {"--set", "fabric=" + fabric});
  expect_passes("error_checks", {"--set", "link.virtual_lanes=4"});
}

TEST(Launch, NoCallReachesANewerLibrary) {
  for (const std::string binding : {"lazy", "now", "got", "dlopen"})
    expect_passes("future_checks_" + binding + " " VERBS_PROGRAMS "/future/libibverbs.so.1");
}

// Without Weft the same calls do reach it, which ends the program.
TEST(Launch, TheNewerLibraryShowsWhenItIsReached) {
  EXPECT_EQ(
      shell(VERBS_PROGRAMS "/future_checks_now " VERBS_PROGRAMS "/future/libibverbs.so.1").status,
      99);
}

TEST(Launch, ProvidersRefuseTheDevice) { expect_passes("provider_checks"); }

TEST(Launch, ProgramsLearnWhetherDataIsPlacedInOrder) {
  expect_passes("order_checks 3", {"--set", "nic.placement=in-order"});
  expect_passes("order_checks 0", {"--set", "nic.placement=direct"});
}

TEST(Launch, MiddlewaresVerbsWorkOnEachFabric) {
  for (const std::string fabric : {"infiniband-ndr", "roce", "spectrum-x", "ultra-ethernet"})
    expect_passes("middleware_checks",
                  {"--set", "fabric=" + fabric, "--set", "sim.check_links=true"});
}

// Four packets cross two links, so 0.97^8 of 400 messages arrive: 313, with a deviation of 8.
TEST(Launch, UcDropsWholeMessages) {
  const Launched run(
      launch({VERBS_PROGRAMS "/middleware_checks loss"}, {"--set", "link.loss=0.03"}));
  EXPECT_NEAR(run.printed(R"((\d+) of 400 arrived)"), 313, 30);
  EXPECT_EQ(run["/totals/retransmits"], 0);
}

// Sprayed packets of later messages come first, and take their receive requests early.
TEST(Launch, ASharedReceiveQueueKeepsItsOrderUnderSprayingAndLoss) {
  const std::string program = "ib_send_bw --use-srq -q 4 -s 20000 -n 200";
  const Launched run(launch({program, program + " host0"},
                            {"--set", "link.loss=0.01", "--set", "fabric=ultra-ethernet"}));
  EXPECT_GT(run["/totals/out_of_order"], 0);
  EXPECT_EQ(run["/totals/delivered_bytes"], 4 * 200 * 20000);
}

TEST(Launch, TheConnectionManagerRefusesRejectsAndAccepts) {
  for (const std::string fabric : {"infiniband", "roce"})
    EXPECT_EQ(
        launch_with({"--set", "fabric=" + fabric, "--ranks", "2", VERBS_PROGRAMS "/cm_checks"})
            .status,
        0);
}

TEST(LastByte, IsStaleOnlyWhenPolledUnderDirectPlacement) {
  const std::string program = LAST_BYTE_PROGRAM;
  for (const std::string placement : {"direct", "reorder", "in-order"}) {
    for (const std::string way : {" poll", " wait"}) {
      const Outcome outcome =
          launch({program + way, program + " write"}, {"--set", "nic.placement=" + placement},
                 "examples/last-byte.yaml");
      EXPECT_THAT(outcome.err, HasSubstr(" stale bytes"));
      EXPECT_EQ(outcome.err.find("read 0 stale") == std::string::npos,
                placement == "direct" && way == " poll")
          << placement << way;
    }
  }
}

}  // namespace
}  // namespace weft::test
