#include "adapter/adapter_bench.h"

namespace weft {
namespace {

using Reads = AdapterBench;

TEST_F(Reads, TakeAPsnForEachPacketOfTheirResponseAndDrawNoAck) {
  build();
  const ReliableSender& sender = a->adapter.connection_of(a->qp.handle)->sender;
  const std::uint64_t first = sender.never_sent();
  for (const std::uint32_t bytes : {0, 1024, 1025, 30'000})
    a->post(to_b(WEFT_OPCODE_READ), {a->part(0, bytes)});
  finish();
  constexpr std::uint64_t kPackets = 1 + 1 + 2 + 30;
  EXPECT_EQ(sender.acknowledged() - first, kPackets);
  EXPECT_EQ(a->nic.counters().packets_made(), 4U);
  EXPECT_EQ(b->nic.counters().packets_made(), kPackets);
  EXPECT_EQ(a->at(0, 30'000), b->at(0, 30'000));
  EXPECT_EQ(a->statuses(), std::vector<int>(4, WEFT_STATUS_OK));
}

// The bench asks for 4. A round trip is four NICs' latencies, two cables, and a read over PCIe.
TEST_F(Reads, GoOneARoundTripIfTheNicAllowsNoMore) {
  caches.max_reads = 1;
  build();
  EXPECT_EQ(a->bus.read(WEFT_REGISTER_MAX_READS), 1U);
  for (int count = 0; count < 10; ++count) a->post(to_b(WEFT_OPCODE_READ), {a->part(0, 8)});
  finish();
  const auto done = a->take();
  ASSERT_EQ(done.size(), 10U);
  EXPECT_NEAR(static_cast<double>(done[9].time - done[1].time) / 8, 4 * 300 + 2 * 100 + 540, 20);
}

struct LossyReads : AdapterBench, testing::WithParamInterface<int> {};

TEST_P(LossyReads, AreRepeatedByTheRequesterFromWhatItLacks) {
  config.placement = std::array{"in-order", "direct", "reorder"}[GetParam() % 3];
  config.gap_timeout = GetParam() % 2 * 3_us;
  config.reorder_pool = GetParam() < 6 ? 1024 : 8;
  loss = 0.01;
  build();
  RandomStream random(Seed{} / GetParam());
  constexpr std::uint32_t kPart = 64'000;
  for (int round = 0; round < 5; ++round) {
    const std::uint64_t shift = random.below(5000);
    for (std::uint64_t part = 0; part < 4; ++part)
      a->post(to_b(WEFT_OPCODE_READ, shift + part * kPart), {a->part(part * kPart, kPart)});
    finish();
    EXPECT_EQ(a->statuses(), std::vector<int>(4, WEFT_STATUS_OK));
    EXPECT_TRUE(a->at(0, std::size_t{4} * kPart) == b->at(shift, std::size_t{4} * kPart));
  }
  EXPECT_GT(a->nic.counters().retransmissions, 0U);
  EXPECT_EQ(a->nic.counters().acknowledgements, 0U);
  EXPECT_EQ(b->nic.counters().timeouts, 0U);
}
INSTANTIATE_TEST_SUITE_P(Seeds, LossyReads, testing::Range(0, 12));

}  // namespace
}  // namespace weft
