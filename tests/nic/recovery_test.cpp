#include "nic/nic_bench.h"

namespace weft {
namespace {

using testing::ElementsAre;
using enum Failure;

/// Two sends of four packets each: PSNs 0 to 7.
struct NicRecovery : NicBench {
  void start(const char* placement) {
    config.placement = placement;
    build();
    for (const std::uint64_t address : {0U, 4 * kMtu}) {
      b->receive({address, address, 4 * kMtu});
      a->send(message(address, 4 * kMtu, Opcode::Send));
    }
  }

  void expect_delivery(std::uint64_t retransmissions, std::uint64_t naks, std::uint64_t timeouts) {
    expect_delivery();
    EXPECT_EQ(a->nic.counters().retransmissions, retransmissions);
    EXPECT_EQ(a->nic.counters().sequence_naks, naks);
    EXPECT_EQ(a->nic.counters().timeouts, timeouts);
  }

  void expect_delivery() {
    finish();
    EXPECT_TRUE(landed(0, 8 * kMtu));
    EXPECT_EQ(b->nic.counters().delivered_bytes, 8 * kMtu);
    for (const Host* host : {&*a, &*b}) {
      ASSERT_THAT(host->failures(), ElementsAre(None, None));
      EXPECT_EQ(host->done[1].id, 4 * kMtu);
    }
  }

  /// Whether the second message lands while PSN 1 is delayed. Nothing may complete.
  bool lands_early() {
    once(Opcode::Send, 1, {5_us});
    run_for(1500_ns);  // too soon for anything to be resent
    EXPECT_TRUE(a->done.empty() && b->done.empty());
    return landed(4 * kMtu, 4 * kMtu);
  }
};

TEST_F(NicRecovery, DirectPlacementLandsEarlyAndCompletesInOrder) {
  start("direct");
  EXPECT_TRUE(lands_early());
  expect_delivery(0, 0, 0);
  EXPECT_EQ(b->nic.counters().out_of_order, 6U);
}

TEST_F(NicRecovery, AReorderBufferHoldsEarlyPackets) {
  start("reorder");
  EXPECT_FALSE(lands_early());
  EXPECT_EQ(b->nic.reorder().packets_held(), 6U);
  expect_delivery(0, 0, 0);
  EXPECT_EQ(b->nic.counters().reorder_watermark, 6 * kMtu);
}

TEST_F(NicRecovery, AFullReorderBufferFallsBackOnGoBackN) {
  config.reorder_buffer = 2 * kMtu;
  start("reorder");
  once(Opcode::Send, 1, {});
  expect_delivery(7, 1, 0);
  EXPECT_EQ(b->nic.counters().reorder_watermark, 2 * kMtu);
  EXPECT_EQ(b->nic.counters().out_of_sequence, 4U);
  EXPECT_EQ(b->nic.counters().duplicates, 2U);
}

TEST_F(NicRecovery, InOrderDiscardsEarlyPackets) {
  start("in-order");
  EXPECT_FALSE(lands_early());
  expect_delivery(7, 1, 0);
  EXPECT_EQ(b->nic.counters().duplicates, 1U);
}

TEST_F(NicRecovery, OneNakNamesTheLostPacketThoughEarlierOnesAreStillBeingWritten) {
  start("in-order");
  once(Opcode::Send, 2, {});
  expect_delivery(6, 1, 0);
  EXPECT_EQ(from_b.received.at(0).psn, 2U);
  EXPECT_EQ(b->nic.counters().out_of_sequence, 5U);
}

TEST_F(NicRecovery, DuplicatesAreWrittenOnce) {
  start("direct");
  once(Opcode::Send, 1, {200_ns, 200_ns});
  once(Opcode::Send, 7, {0_ps, 0_ps, 5_us});
  expect_delivery(0, 0, 0);
  EXPECT_EQ(b->nic.counters().duplicates, 3U);
}

TEST_F(NicRecovery, TheTimerFindsALostLastPacket) {
  start("direct");
  once(Opcode::Send, 7, {});
  expect_delivery(4, 0, 1);
}

TEST_F(NicRecovery, TheTimerFindsALostLastAck) {
  start("direct");
  once(Opcode::Acknowledge, 8, {});
  expect_delivery(4, 0, 1);
  EXPECT_EQ(b->nic.counters().duplicates, 4U);
}

TEST_F(NicRecovery, ALaterAckCoversALostOne) {
  start("direct");
  once(Opcode::Acknowledge, 4, {});
  expect_delivery(0, 0, 0);
}

TEST_F(NicRecovery, TheTimerFindsALostNak) {
  start("in-order");
  once(Opcode::Send, 2, {});
  once(Opcode::Acknowledge, 2, {});
  expect_delivery(8, 0, 1);
}

TEST_F(NicRecovery, RetriesRunOutAndTheQueueFlushes) {
  config.retry.retries = 3;
  start("direct");
  fate = [](const Packet&) { return Fate{}; };
  finish();
  EXPECT_THAT(a->failures(), ElementsAre(RetriesExceeded, Flushed));
  EXPECT_EQ(from_a.received.size(), 4 * 8U);
  EXPECT_EQ(a->nic.counters().retries_exceeded, 1U);
}

TEST_F(NicRecovery, ASendIsRetriedUntilItsReceiveIsPosted) {
  build();
  a->send(message(0, 8, Opcode::Send));
  run_for(25_us);  // tries arrive at about 1, 12, 23 and 34 us
  b->receive({0, 0, 8});
  finish();
  EXPECT_TRUE(landed(0, 8));
  EXPECT_THAT(a->failures(), ElementsAre(None));
  EXPECT_EQ(a->nic.counters().not_ready_naks, 3U);
  EXPECT_EQ(b->nic.counters().out_of_buffer, 3U);
}

TEST_F(NicRecovery, NotReadyRetriesRunOut) {
  config.retry.not_ready_retries = 2;
  build();
  a->send(message(0, 8));
  a->send(message(8, 8, Opcode::WriteWithImmediate));
  finish();
  EXPECT_THAT(a->failures(), ElementsAre(None, NotReadyRetriesExceeded));
  EXPECT_EQ(a->nic.counters().not_ready_naks, 3U);
}

struct NicChaos : NicBench, testing::WithParamInterface<std::tuple<const char*, int>> {};

TEST_P(NicChaos, EveryMessageLandsOnceAndCompletesInOrder) {
  config.placement = std::get<0>(GetParam());
  config.reorder_buffer = 8 * kMtu;
  config.retry = {.window = 32, .ack_interval = 4, .timeout = 5_us, .retries = 50};
  if (std::get<1>(GetParam()) >= 6 && config.placement != "in-order") {
    config.recovery = Recovery::Selective;
    config.retry.reorder_time = 1_us;
  }
  build(kPsnModulus - 100);
  RandomStream random(Seed{} / std::get<1>(GetParam()));
  fate = [&](const Packet&) {
    Fate copies(random.chance(0.05) ? 0 : random.chance(0.05) ? 2 : 1);
    for (Time& delay : copies) delay = Time(random.chance(0.1) ? random.below(8'000'000) : 0);
    return copies;
  };

  std::vector<std::uint64_t> sends;
  std::vector<std::uint64_t> receives;
  std::uint64_t total = 0;
  for (std::uint64_t address = 0; address < NoisyMemory::kBytes; address += 8 * kMtu) {
    const auto bytes = static_cast<std::uint32_t>(random.chance(0.1) ? 0 : random.below(8 * kMtu));
    const auto opcode = static_cast<Opcode>(random.below(3));
    a->send(message(address, bytes, opcode));
    sends.push_back(address);
    if (opcode != Opcode::Write) receives.push_back(address);
    total += bytes;
  }
  a->on_done = b->on_done = [&](const Completion& done) {
    const std::size_t position = (done.is_receive ? b : a)->done.size() - 1;
    EXPECT_EQ(done.id, (done.is_receive ? receives : sends).at(position));
    EXPECT_EQ(done.failure, None);
    EXPECT_TRUE(landed(done.id, done.bytes));
  };
  for (const std::uint64_t address : receives) {
    if (random.chance(0.1)) run_for(30_us);  // so that some receives are late
    b->receive({address, address, 8 * kMtu});
  }
  finish();
  EXPECT_EQ(a->done.size(), sends.size());
  EXPECT_EQ(b->done.size(), receives.size());
  EXPECT_EQ(b->nic.counters().delivered_bytes, total);
  EXPECT_GT(a->nic.counters().retransmissions, 0U);
}

INSTANTIATE_TEST_SUITE_P(Modes, NicChaos,
                         testing::Combine(testing::Values("direct", "reorder", "in-order"),
                                          testing::Range(0, 10)));

using NicGapTimer = NicBench;

TEST_F(NicGapTimer, SilenceTurnsAGapIntoOneNak) {
  config.gap_timeout = 2_us;
  build();
  once(Opcode::Write, 1, {});
  a->send(message(0, 4 * kMtu));
  finish();
  EXPECT_TRUE(landed(0, 4 * kMtu));
  EXPECT_EQ(a->nic.counters().sequence_naks, 1U);
  EXPECT_EQ(a->nic.counters().timeouts, 0U);
}

TEST_F(NicGapTimer, ALatePacketIsAwaitedWhileOthersStillArrive) {
  config.gap_timeout = 1_us;
  build();
  once(Opcode::Write, 1, {3_us});
  a->send(message(0, 400 * kMtu));  // over 4 us on the wire
  finish();
  EXPECT_TRUE(landed(0, 400 * kMtu));
  EXPECT_EQ(a->nic.counters().retransmissions, 0U);
}

}  // namespace
}  // namespace weft
