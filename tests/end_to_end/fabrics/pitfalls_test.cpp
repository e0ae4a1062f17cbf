#include <fmt/format.h>
#include <gmock/gmock.h>

#include "end_to_end/flows.h"
#include "support/files.h"

/// Inputs that break other simulators, where no feature's own tests have them.
namespace weft::test {
namespace {

using testing::HasSubstr;

TEST(Pitfalls, FourIdenticalLinesAreFourCables) {
  const ScratchFolder folder;
  const auto time_with = [&](int lines) {
    std::string text = fmt::format("10 2 {}\n8 9\n", 8 + lines);
    for (int host = 0; host < 8; ++host)
      text += fmt::format("{} {} 400Gbps 100ns 0\n", host, 8 + host / 4);
    for (int line = 0; line < lines; ++line) text += "8 9 400Gbps 100ns 0\n";
    return run({"topology.file=" + folder.write("topology.txt", text).string(),
                flows_between({{0, 4}, {1, 5}, {2, 6}, {3, 7}}, "16MB")})["/finish_ns"];
  };
  EXPECT_NEAR(time_with(1) / time_with(4), 4, 0.1);
}

TEST(Pitfalls, AThousandFlowsIntoOneHostUnderPfcDropNothing) {
  const Results results = run({"fabric=roce-pfc", "topology={kind: fat-tree, hosts: 1024}",
                               "workload={kind: incast, senders: 1000, size: 128KiB}"});
  EXPECT_GT(results["/totals/pauses"], 0);
  EXPECT_EQ(results["/totals/drops"] + results["/totals/retransmits"], 0);
}

Results run_schedule(const std::string& first, const std::string& second, int status) {
  const ScratchFolder folder;
  const auto file = folder.write(
      "a.goal", fmt::format("num_ranks 2\nrank 0 {{\n{}\n}}\nrank 1 {{\n{}\n}}\n", first, second));
  return run({"topology.kind=direct", "workload.file=" + file.string()}, status);
}

TEST(Pitfalls, AMessageThatComesBeforeItsReceiveIsHeld) {
  const Results results = run_schedule(
      "send 4096b to 1 tag 7", "a: calc 50000\nb: recv 4096b from 0 tag 7\nb requires a", 0);
  EXPECT_EQ(results["/finish_ns"], 50'000);
}

TEST(Pitfalls, RanksThatWaitForEachOtherAreNamed) {
  const auto rank = [](int peer) {
    return fmt::format("a: recv 8b from {0}\nb: send 8b to {0}\nb requires a", peer);
  };
  const Results results = run_schedule(rank(1), rank(0), 1);
  EXPECT_THAT(results.text("/problems/0"), HasSubstr("host 0 waits for 8 B from host 1"));
  EXPECT_THAT(results.text("/problems/1"), HasSubstr("host 1 waits for 8 B from host 0"));
}

}  // namespace
}  // namespace weft::test
