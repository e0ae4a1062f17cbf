#include <netinet/in.h>
#include <unistd.h>

#include "end_to_end/launch/launch.h"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The brackets keep grep from finding itself.
bool is_running(const std::string& mark) {
  return shell("grep -qs '[" + mark.substr(0, 1) + "]" + mark.substr(1) + "' /proc/[0-9]*/cmdline")
             .status == 0;
}

TEST(Ranks, CopiesKnowTheirRanksAndHosts) {
  const Launched run(launch_with({"--ranks", "32", "--", "sh", "-c",
                                  "echo \"$0 $WEFT_RANK/$WEFT_RANKS $(hostname)\"", "a 'b' $c"},
                                 "examples/cluster.yaml"));
  EXPECT_THAT(run.output,
              AllOf(HasSubstr("a 'b' $c 0/32 host0\n"), HasSubstr("a 'b' $c 31/32 host31\n")));
}

TEST(Ranks, TheFirstCopyIsListeningBeforeTheSecondStarts) {
  const Launched run(launch_with(
      {"--ranks", "2", "--", "ibv_rc_pingpong -n 5 $([ $WEFT_RANK = 0 ] || echo host0)"}));
  EXPECT_EQ(run["/programs/1/requests"], 5);
}

TEST(Ranks, ShellsCanMeetThroughFiles) {
  const ScratchFolder folder;
  const std::string enter = "cd " + folder.path().string() + "; ";
  const Launched run(
      launch({enter + "mkfifo fifo; cat fifo; until [ -e done ]; do :; done; date +%M:%S",
              enter + "sleep 60; echo hello >fifo; sleep 1; touch done"}));
  EXPECT_THAT(run.output, HasSubstr("hello\n01:01\n"));
}

TEST(Ranks, AKilledChildFailsItsPeersRequests) {
  const std::string command = "ib_write_bw -u 5 -n 1000000";
  const Outcome outcome =
      launch({command + " & sleep 1.002; kill -KILL $!; wait $!", command + " localhost"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("rank 0 ended with status 137 (Killed)"),
                                 HasSubstr("Failed status 12")));  // retries exceeded
}

TEST(Ranks, NoProcessIsLeftBehind) {
  const ScratchFolder folder;
  const std::string mark = "9" + std::to_string(getpid()) + "7654321";
  const std::string stray = "setsid sleep " + mark + " & sleep 1";
  EXPECT_EQ(launch({stray}).status, 0);
  EXPECT_THAT(launch({stray + "; wait", "kill -SEGV $$"}).err,
              AllOf(HasSubstr("rank 1 ended with status 139 (Segmentation fault)"),
                    HasSubstr("rank 0 was ended")));
  EXPECT_FALSE(is_running(mark));

  const std::string started = folder.path() / "started";
  shell(quoted_word(WEFT_PROGRAM) + " launch " + quoted_word(source_path("examples/verbs.yaml")) +
        " --rank '" + stray + "; touch " + started + "; wait' & until [ -e " + started +
        " ]; do sleep 0.1; done; kill -KILL $!");
  for (int tries = 0; tries < 100 && is_running(mark); ++tries) usleep(100'000);
  EXPECT_FALSE(is_running(mark));
}

TEST(Ranks, EachWayOfHangingIsAStall) {
  for (const auto& [command, cause] :
       {std::pair<std::string, std::string>(LAST_BYTE_PROGRAM " wait", "rank 0 was ended while"),
        {"while sleep 1; do :; done", "no rank had printed anything or moved any data for 1 s"},
        {"i=0; while :; do i=$((i + 1)); done", "rank 0 was ended: it computed for 6 s"}}) {
    const Outcome outcome = launch({command}, {"--timeout", "1"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("stalled"));
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(Ranks, ProgramsHaveALoopbackOfTheirOwnAndNoOtherNetwork) {
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(server, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(server, 1), 0);
  getsockname(server, reinterpret_cast<sockaddr*>(&address), &size);
  const std::string connect =
      "bash -c ': >/dev/tcp/127.0.0.1/" + std::to_string(ntohs(address.sin_port)) + "'";
  EXPECT_EQ(shell(connect).status, 0);
  EXPECT_THAT(launch({connect}).err, HasSubstr("Connection refused"));
  close(server);
  EXPECT_THAT(
      launch({"awk 'NR > 2 && $2 > 0 || $1 == \"lo:\" {printf \"<%s>\", $1}' /proc/net/dev"}).err,
      HasSubstr("<lo:>"));
}

TEST(Ranks, HostsShareNoMemoryAndLeaveNoFile) {
  const std::string file = "/dev/shm/weft-test-" + std::to_string(getpid());
  EXPECT_EQ(launch({"touch " + file + "; sleep 5", "test ! -e " + file}).status, 0);
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST(Ranks, ABenchmarkOfTheLoopbackFails) {
  const Outcome outcome = launch({"qperf", "qperf host0 -t 100 tcp_bw"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("through the loopback, which is not simulated"),
                                 Not(HasSubstr("GB/sec"))));
}

TEST(Ranks, RefusesWhatCannotRun) {
  const auto refusal = [](const Words& options) {
    const Outcome outcome = launch_with(options);
    EXPECT_EQ(outcome.status, 2) << testing::PrintToString(options);
    return outcome.err;
  };
  EXPECT_THAT(refusal({"--ranks", "3", "true"}),
              HasSubstr("--ranks: there are 3 ranks, and the scenario has 2 hosts"));
  EXPECT_THAT(refusal({"--rank", "true", "--set", "fabric=tcp"}), HasSubstr("need RDMA"));
  EXPECT_THAT(refusal({"--mpi", "0", "true"}), HasSubstr("from 1 to 1,024 ranks"));
  EXPECT_THAT(refusal({"--mpi", "2"}), HasSubstr("and then -- and a program"));
  EXPECT_THAT(refusal({"--rank", "true", "true"}), HasSubstr("and then -- and a program"));
  EXPECT_THAT(refusal({"--ranks", "2", "--sharp-group", "1-2", "true"}),
              HasSubstr("is not among the ranks 0 to 1"));
  EXPECT_THAT(refusal({"--ranks", "2", "--sharp", "--set", "fabric=roce", "true"}),
              HasSubstr("have no SHARP"));
  EXPECT_THAT(launch_with({"--ranks", "1", "--", "no-such-program", "x"}).err,
              HasSubstr("rank 0 ended with status 127"));
}

}  // namespace
}  // namespace weft::test
