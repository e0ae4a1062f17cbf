#include "nic/nic_bench.h"

namespace weft {
namespace {

TEST(NicStages, ThoseNotSetShareWhatIsLeftOfEachPath) {
  RandomStream random(Seed{});
  for (int round = 0; round < 1000; ++round) {
    NicStages given;
    for (const auto stage : {NicStages::kDoorbell, NicStages::kContext, NicStages::kPlacement}) {
      if (random.below(2) == 0) given.cycles[stage] = static_cast<std::uint32_t>(random.below(200));
    }
    const std::uint64_t total = random.below(400);
    const std::optional<NicStages> fitted = given.fitted_to(total);
    ASSERT_EQ(fitted.has_value(),
              std::max(given.sum(NicPath::Send), given.sum(NicPath::Receive)) <= total);
    if (!fitted) continue;
    EXPECT_EQ(fitted->sum(NicPath::Send), total);
    EXPECT_EQ(fitted->sum(NicPath::Receive), total);
    for (std::size_t stage = 0; stage < NicStages::kCount; ++stage)
      EXPECT_TRUE(!given.is_set(stage) || fitted->cycles[stage] == given.cycles[stage]);
  }
}

using StageCounters = NicBench;

// At 1 GHz the doorbell has 30 of 300 cycles, and the WQE fetch 75. Memory takes 50 ns.
TEST_F(StageCounters, AddUpCyclesAndWaits) {
  config.message_rate = 10_MHz;
  build();
  for (std::uint64_t index = 0; index < 4; ++index) a->send(message(index * 2 * kMtu, 2 * kMtu));
  finish();
  const NicStageCounters sender = a->nic.stage_counters();
  EXPECT_EQ(sender.doorbell, 4 * 30U);
  EXPECT_EQ(sender.rate_wait, 100 + 200 + 300U);
  EXPECT_EQ(sender.wqe_fetch, 4 * 75 + 600U);
  EXPECT_EQ(sender.dma, 8 * (45 + 50U));
  EXPECT_EQ(b->nic.stage_counters().placement, 8 * (75 + 50U));
}

struct ReorderPoolOf : NicBench,
                       testing::WithParamInterface<std::tuple<Recovery, std::uint64_t>> {};

// A late packet is overtaken by 40. Those past the pool spill, and its ACK waits for them all. The
// second message finds the whole pool free again.
TEST_P(ReorderPoolOf, SpillsWhatItHasNoBitsFor) {
  constexpr std::uint64_t kEarly = 40;
  const auto [recovery, bits] = GetParam();
  config.recovery = recovery;
  config.reorder_pool = bits;
  config.reorder_spill_time = 1_us;
  config.retry.timeout = 1_ms;
  build();
  for (const std::uint32_t psn : {0, 41}) once(Opcode::Send, psn, {2_us});
  std::vector<Time> received;
  b->on_done = [&](const Completion&) { received.push_back(b->domain.now()); };
  std::vector<Time> sent;
  a->on_done = [&](const Completion&) {
    sent.push_back(a->domain.now());
    if (sent.size() == 1) a->send(message(0, (kEarly + 1) * kMtu, Opcode::Send));
  };
  for (int count = 0; count < 2; ++count) b->receive({0, 0, (kEarly + 1) * kMtu});
  a->send(message(0, (kEarly + 1) * kMtu, Opcode::Send));
  finish();

  const std::uint64_t spills = kEarly - std::min(bits, kEarly);
  EXPECT_TRUE(landed(0, (kEarly + 1) * kMtu));
  EXPECT_EQ(b->nic.stage_counters().spills, 2 * spills);
  EXPECT_EQ(b->nic.stage_counters().pool_watermark, kEarly - spills);
  EXPECT_EQ(a->nic.counters().retransmissions, 0U);
  // Two NICs and two cables come before the first packet is tracked.
  const double tracked = 900 + std::max(2000.0, 1000.0 * static_cast<double>(spills));
  EXPECT_NEAR(to_ns(received.at(0)), tracked, 250);
  EXPECT_NEAR(to_ns(sent.at(0)), tracked + 500, 250);
}
INSTANTIATE_TEST_SUITE_P(Bits, ReorderPoolOf,
                         testing::Combine(testing::Values(Recovery::GoBackN, Recovery::Selective),
                                          testing::Values(0, 16, 39, 40)));

}  // namespace
}  // namespace weft
