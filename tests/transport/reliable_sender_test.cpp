#include <set>

#include "transport/transport_bench.h"
#include "weft/transport/arrival_report.h"

namespace weft {
namespace {

using Sender = TransportBench;

TEST(Psn, DistancesWrapAt24Bits) {
  EXPECT_EQ(psn_distance(0xfffffe, 1), 3);
  EXPECT_EQ(psn_distance(0x1000001, 0xffffff), -2);
}

TEST(Rto, GrowsAsItsKindSays) {
  EXPECT_EQ(RtoSchedule::of(1_ms, false, false).after(5), 1_ms);
  EXPECT_EQ(RtoSchedule::of(1_ms, true, false).after(5), 32_ms);
  EXPECT_EQ(RtoSchedule::of(1_ms, true, false).after(40), 120'000_ms);
  // Four doublings at once, and then one for every eight timeouts.
  EXPECT_EQ(RtoSchedule::of(1_ms, false, true).after(11), 16_ms);
  EXPECT_EQ(RtoSchedule::of(1_ms, false, true).after(12), 32_ms);
  // 1 + 2 + 4 ms do not outlast 8 ms.
  EXPECT_EQ(RtoSchedule::of(1_ms, true, false).retries_to_outlast(8_ms), 4U);
}

TEST(ArrivalReport, IsABitmapFromTheLowestEarlyPacket) {
  ArrivalReport report;
  for (const std::uint64_t sequence : {12, 10, 15}) report.add(sequence);
  EXPECT_TRUE(report.has_room_for(73));
  EXPECT_FALSE(report.has_room_for(74));
  report.forget_before(11);
  Packet ack;
  report.move_into(ack);
  EXPECT_EQ(ack.selective_psn, 12U);
  EXPECT_EQ(ack.selective, 0b1001U);
}

TEST_F(Sender, AsksForAnAckAtEachIntervalAndStopsAtItsWindow) {
  FakeQueuePair& pair = add_pair();
  for (std::uint32_t psn = 0; psn < 8; ++psn) EXPECT_EQ(pair.send().ack_request, psn % 4 == 3);
  EXPECT_FALSE(pair.sender.may_send());
  pair.hear(Syndrome::Ack, 4);
  EXPECT_EQ(pair.events.back().delivered, 4U);
  EXPECT_TRUE(pair.sender.may_send());
}

TEST_F(Sender, GoesBackToTheNakedPacket) {
  FakeQueuePair& pair = add_pair();
  for (int count = 0; count < 6; ++count) pair.send();
  pair.hear(Syndrome::SequenceError, 2);
  EXPECT_EQ(pair.events.back().lost, 4U);
  const Packet again = pair.send();
  EXPECT_EQ(again.psn, 2U);
  EXPECT_TRUE(again.resent);
}

TEST_F(Sender, IgnoresAnAckForWhatItNeverSent) {
  FakeQueuePair& pair = add_pair();
  pair.send();
  pair.hear(Syndrome::Ack, 5);
  EXPECT_EQ(pair.sender.acknowledged(), 0U);
}

TEST_F(Sender, FailsAfterItsRetries) {
  FakeQueuePair& pair = add_pair();
  for (std::uint64_t timeouts = 0; timeouts < 3; ++timeouts) {
    EXPECT_EQ(pair.sender.failure(), Failure::None);
    for (int count = 0; count < 4; ++count) pair.send();
    run_until(calendar.now() + 99_us);
    EXPECT_EQ(context->timeouts, timeouts);
    run_until(calendar.now() + 302_us);  // a repeated timeout is up to four times as long
    EXPECT_EQ(context->timeouts, timeouts + 1);
  }
  EXPECT_EQ(pair.sender.failure(), Failure::RetriesExceeded);
}

TEST_F(Sender, FailsIfEveryCopyIsTrimmed) {
  FakeQueuePair& pair = add_pair();
  pair.sender.keep_scoreboard(1, 10_us);
  int copies = 0;
  for (; copies < 200'000 && pair.sender.failure() == Failure::None; ++copies) {
    const Packet sent = pair.send();
    const PacketPtr nack = make_acknowledgement(Syndrome::Trimmed, sent.psn);
    nack->resent = sent.resent;
    pair.sender.on_acknowledgement(*nack);
  }
  EXPECT_EQ(copies, 100'001);
  EXPECT_EQ(pair.sender.failure(), Failure::RetriesExceeded);
}

// Packet 1 is overdue one round trip of 10 us and half of another after it left.
TEST_F(Sender, ResendsOnlyAHoleOnceItIsOverdue) {
  retry.reorder_time = 20_us;
  FakeQueuePair& pair = add_pair();
  pair.sender.keep_scoreboard(1, 10_us);
  for (int count = 0; count < 2; ++count) pair.send();
  run_until(1_ns);
  for (int count = 0; count < 2; ++count) pair.send();
  run_until(10'001_ns);
  pair.hear(Syndrome::Ack, 1, 0b110);
  run_until(14'990_ns);
  EXPECT_EQ(pair.sender.next(), 4U);
  run_until(15'010_ns);
  EXPECT_EQ(pair.send().psn, 1U);
  EXPECT_EQ(pair.send().psn, 4U);
}

TEST_F(Sender, DeliversEveryPacketOnceWhateverIsLost) {
  constexpr std::uint32_t kPackets = 200;
  retry = {.window = 32, .ack_interval = 1, .timeout = 50_us, .retries = 100, .reorder_time = 5_us};
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    FakeQueuePair& pair = add_pair();
    pair.sender.keep_scoreboard(1, 1_us);
    RandomStream random({seed});
    std::set<std::uint32_t> early;
    std::uint32_t expected = 0;
    for (int step = 0; step < 100'000 && pair.sender.acknowledged() < kPackets; ++step) {
      const bool sends = pair.sender.may_send() && pair.sender.next() < kPackets;
      const std::uint32_t psn = sends ? pair.send().psn : 0;
      run_until(calendar.now() + 1_us);
      if (!sends || random.chance(0.2)) continue;
      if (psn >= expected) early.insert(psn);
      while (early.erase(expected) > 0) ++expected;
      std::uint64_t bitmap = 0;
      for (const std::uint32_t arrived : early) bitmap |= std::uint64_t{1} << (arrived - expected);
      if (!random.chance(0.2)) pair.hear(Syndrome::Ack, expected, bitmap);
    }
    EXPECT_EQ(pair.sender.acknowledged(), kPackets) << seed;
    EXPECT_EQ(pair.sender.in_flight(0), 0U) << seed;
  }
}

}  // namespace
}  // namespace weft
