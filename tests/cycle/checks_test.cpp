#include <gmock/gmock.h>

#include "weft/analysis/analysis.h"
#include "weft/cycle/measure/measure.h"
#include "weft/cycle/platform.h"
#include "weft/cycle/simulate.h"

namespace weft::cycle {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

plan::Scenario small_all_reduce() {
  return plan::resolve(scenario::Document(
      TextFile("s.yaml",
               "weft: 1\ntopology: {kind: star, hosts: 3}\n"
               "workload: {kind: allreduce, size: 48KiB, library: none}\nsim: {payload: true}")));
}

TEST(Audit, FindsALeakedPacketAndALeakedCredit) {
  const plan::Scenario scenario = small_all_reduce();
  Platform platform("fabric", scenario);
  sc_core::sc_start();
  std::vector<std::string> problems;
  analysis::check_balance(
      analysis::audit(scenario.graph, take_outcome(platform).chips.value(), problems), true,
      problems);
  EXPECT_THAT(problems, IsEmpty());

  PacketPtr stranded = make_packet();  // on a wire that will never be simulated again
  stranded->wire_bytes = 64;
  platform.hosts[1]->port(0).send(std::move(stranded));
  analysis::audit(scenario.graph, take_outcome(platform).chips.value(), problems);
  EXPECT_THAT(problems, Contains(HasSubstr("the process holds 1 packet")));
  EXPECT_THAT(problems, Contains(HasSubstr("switch0 port 2 has room for")));
}

TEST(Audit, FindsSumsThatDoNotBalanceAndLeftovers) {
  const auto problems_of = [](const results::Accounting& sums, bool finished) {
    std::vector<std::string> problems;
    analysis::check_balance(sums, finished, problems);
    return problems;
  };
  EXPECT_THAT(problems_of({.packets_made = 5, .packets_received = 3, .packets_dropped = 1}, true),
              Contains(HasSubstr("5 packets were made")));
  EXPECT_THAT(problems_of({.cells_held = 2}, true), Contains(HasSubstr("2 cells")));
  EXPECT_THAT(problems_of({.credits_held = 2}, true), Contains(HasSubstr("2 credits")));
  EXPECT_THAT(problems_of({.slots_held = 1}, true), Contains(HasSubstr("1 slot")));
  EXPECT_THAT(problems_of({.packets_made = 1, .packets_held = 1, .slots_held = 1}, false),
              IsEmpty());
}

TEST(DataCheck, FindsOneChangedElementOnOneRank) {
  const plan::Scenario scenario = small_all_reduce();
  Platform platform("fabric", scenario);
  sc_core::sc_start();
  EXPECT_EQ(check_data(platform, 0).wrong, 0U);
  platform.hosts[2]->data().load({40_KiB, 4});
  EXPECT_EQ(check_data(platform, 0).wrong, 1U);
}

TEST(DataCheck, FindsAFlowsBytesThatAreChangedOrMisplaced) {
  runtime::FlowMemory memory(Seed{1});
  std::vector<std::uint8_t> bytes(1000);
  memory.read(77, bytes);
  memory.write(77, bytes);
  EXPECT_EQ(memory.wrong_bytes(), 0U);
  bytes[500] ^= 1;
  memory.write(77, bytes);
  EXPECT_EQ(memory.wrong_bytes(), 1U);
  memory.write(77 + 4096, bytes);
  EXPECT_GT(memory.wrong_bytes(), 950U);
}

TEST(Progress, RisesToTheBytesThatTheWorkloadMoves) {
  std::vector<std::uint64_t> delivered;
  runtime::RunOptions options{.progress_interval = {}};
  options.on_progress = [&](const runtime::Progress& progress) {
    EXPECT_EQ(progress.expected_bytes, 4 * 48_KiB);
    delivered.push_back(progress.delivered_bytes);
  };
  simulate(small_all_reduce(), options);
  ASSERT_GT(delivered.size(), 2U);
  EXPECT_TRUE(std::is_sorted(delivered.begin(), delivered.end()));
  EXPECT_EQ(delivered.back(), 4 * 48_KiB);
}

}  // namespace
}  // namespace weft::cycle
