#include <gmock/gmock.h>
#include <netinet/in.h>
#include <unistd.h>

#include <boost/json/parse.hpp>

#include "end_to_end/shell.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

std::string free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
  close(probe);
  return std::to_string(ntohs(address.sin_port));
}

Outcome launch(const Words& ranks, const Words& options = {},
               const std::string& file = "examples/verbs.yaml") {
  Words words{"launch", source_path(file), "--json"};
  for (const std::string& rank : ranks) words = words + Words{"--rank", rank};
  return weft(words + options);
}

Results pair_of(const std::string& program, const Words& options = {}) {
  const std::string command = program + " -p " + free_port();
  const Outcome outcome = launch({command, command + " localhost"}, options);
  EXPECT_EQ(outcome.status, 0) << program << outcome.err;
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("invalid data")));
  return {boost::json::parse(outcome.out)};
}

/// Runs a program of tests/verbs.
void expect_passes(const std::string& command, const Words& options = {}) {
  const Outcome outcome = launch({VERBS_PROGRAMS "/" + command}, options);
  EXPECT_EQ(outcome.status, 0) << command << testing::PrintToString(options) << outcome.err;
}

bool is_running(const std::string& id_file) {
  return std::filesystem::exists("/proc/" + std::to_string(std::stoi(read_file(id_file))));
}

TEST(Launch, ProgramsSeeOneDevice) {
  const Outcome outcome = launch({"ibv_devinfo -v && ibv_devinfo -l"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("hca_id:\tweft0"), HasSubstr("PORT_ACTIVE"),
                                 HasSubstr("1 HCA found")));
}

TEST(Launch, PingPongsRunOnEachFabric) {
  for (const std::string fabric :
       {"infiniband", "roce", "spectrum-x", "ultra-ethernet", "scheduled"}) {
    for (const std::string program : {"ibv_rc_pingpong -c", "ibv_ud_pingpong -c -g 0"})
      EXPECT_EQ(pair_of(program + " -n 20", {"--set", "fabric=" + fabric})["/programs/1/requests"],
                20);
  }
  EXPECT_EQ(pair_of("ibv_rc_pingpong -c -e -N -n 20 -s 100000",
                    {"--set", "link.loss=0.01", "--set", "host.kind=ideal"})["/programs/0/bytes"],
            2e6);
}

// A ConnectX-7 was measured at 392.34 Gb/s, and at 1.27 us.
TEST(Launch, PerftestIsNearTheMeasuredConnectX7) {
  const Results bandwidth = pair_of("ib_write_bw -n 500", {"--set", "topology.kind=direct"});
  EXPECT_NEAR(8 * bandwidth["/programs/1/bytes"] / bandwidth["/programs/1/sending_ns"], 392.34,
              0.02 * 392.34);
  EXPECT_NEAR(pair_of("ib_send_lat -n 100",
                      {"--set", "topology.kind=direct"})["/programs/1/between_posts_ns"] /
                  2,
              1270, 127);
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

TEST(Launch, AKilledChildFailsItsPeersRequests) {
  const std::string command = "ib_write_bw -u 5 -n 1000000 -p " + free_port();
  const Outcome outcome =
      launch({command + " & sleep 2; kill -KILL $!; wait $!", command + " localhost"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("rank 0 ended with status 137 (Killed)"),
                                 HasSubstr("Failed status 12")));  // retries exceeded
}

TEST(Launch, NoProcessIsLeftBehind) {
  const ScratchFolder folder;
  const std::string id = folder.path() / "id";
  const std::string stray = "setsid sleep 1000 & echo $! >" + id;
  EXPECT_EQ(launch({stray}).status, 0);
  EXPECT_FALSE(is_running(id));
  EXPECT_THAT(launch({"exit 3", stray + "; wait"}).err, HasSubstr("rank 1 was ended"));
  EXPECT_FALSE(is_running(id));
  shell("rm " + id + "; " + quoted_word(WEFT_PROGRAM) + " launch " +
        quoted_word(source_path("examples/verbs.yaml")) + " --rank '" + stray +
        "; wait' & until [ -s " + id + " ]; do sleep 0.1; done; kill -KILL $!");
  for (int tries = 0; tries < 100 && is_running(id); ++tries) usleep(100'000);
  EXPECT_FALSE(is_running(id));
}

TEST(Launch, PollingForNothingIsAStall) {
  const Outcome outcome = launch({std::string(LAST_BYTE_PROGRAM) + " wait"}, {"--timeout", "1"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("stalled"));
}

TEST(Launch, RefusesWhatCannotRun) {
  EXPECT_THAT(launch({"true", "true", "true"}).err,
              HasSubstr("there are 3 ranks, and the scenario has 2 hosts"));
  EXPECT_THAT(launch({"true"}, {"--set", "fabric=tcp"}).err, HasSubstr("need RDMA"));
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
