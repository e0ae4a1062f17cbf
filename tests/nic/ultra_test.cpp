#include "benches/refusal.h"
#include "nic/nic_bench.h"

namespace weft {
namespace {

using testing::Each;
using testing::ElementsAre;

/// The bench's links stay InfiniBand's, which only moves the bytes.
struct UltraNic : NicBench {
  UltraNic() {
    config.protocol = Protocol::Uet;
    config.retry.ack_interval = 1000;
  }

  void trim_once(std::uint32_t psn) {
    from_a.on_packet = [this, psn](Packet packet) {
      if (packet.psn == psn && !packet.resent) {
        packet.withhold_payload();
        packet.trim = Trim::Done;
        packet.wire_bytes = 64;
      }
      relay(packet, from_b);
    };
  }
  void transfer(std::uint32_t packets) {
    a->send(message(0, packets * kMtu));
    finish();
    EXPECT_TRUE(landed(0, packets * kMtu));
    EXPECT_THAT(a->failures(), ElementsAre(Failure::None));
  }
  std::vector<Time> departures_of(std::uint32_t psn) const {
    std::vector<Time> times;
    for (const Packet& packet : from_a.received) {
      if (packet.psn == psn) times.push_back(packet.first_byte);
    }
    return times;
  }
};

// A round trip is four cables of 100 ns, two NICs of 300 ns, and the DMA read of 50 ns.
TEST_F(UltraNic, ATrimmedPacketIsSentAgainOneRoundTripLater) {
  build();
  trim_once(5);
  transfer(10);
  const std::vector<Time> times = departures_of(5);
  ASSERT_EQ(times.size(), 2U);
  EXPECT_NEAR(to_ns(times[1] - times[0]), 1050, 30);
  EXPECT_EQ(a->nic.counters().retransmissions, 1U);
}

TEST_F(UltraNic, InOrderATrimMeansGoingBack) {
  config.uet.delivery = DeliveryMode::Rod;
  build();
  trim_once(5);
  transfer(10);
  EXPECT_EQ(a->nic.counters().retransmissions, 5U);
}

// After the first, an ACK goes for each 15 packets of 1,130 bytes, and for the last.
TEST_F(UltraNic, DataOpensItsContextAndAcksAreCoalesced) {
  build();
  transfer(200);
  EXPECT_TRUE(from_a.received.front().opens);
  EXPECT_FALSE(from_a.received.back().opens);
  EXPECT_EQ(b->nic.counters().acknowledgements, 1U + 199 / 15 + 1);
}

TEST_F(UltraNic, ManyEarlyPacketsTellOfALossBeforeTheTimeout) {
  config.congestion = {.scheme = "nscc", .nscc = {.round_trip = 1_us, .window = 0.05}};
  config.retry.counts_reordering = true;
  build();
  once(Opcode::Write, 3, {});
  transfer(400);
  EXPECT_EQ(a->nic.counters().retransmissions, 1U);
  EXPECT_EQ(a->nic.counters().timeouts, 0U);
}

TEST_F(UltraNic, RudiAnswersEachPacketAndRepeatsOneWhoseAnswerIsLost) {
  config.uet.delivery = DeliveryMode::Rudi;
  build();
  once(Opcode::Acknowledge, 2, {});
  transfer(10);
  EXPECT_EQ(b->nic.counters().acknowledgements, 11U);
  EXPECT_EQ(b->nic.counters().delivered_bytes, 10 * kMtu);
  EXPECT_EQ(refusal<ConfigError>([&] { a->send(message(0, 1, Opcode::Send)); }),
            "a stateless transport carries only plain writes");
}

TEST_F(UltraNic, UudCompletesUnansweredAndLosesWhatIsDropped) {
  config.uet.delivery = DeliveryMode::Uud;
  build();
  once(Opcode::Write, 2, {});
  a->send(message(0, 10 * kMtu));
  finish();
  EXPECT_THAT(a->failures(), ElementsAre(Failure::None));
  EXPECT_EQ(b->nic.counters().delivered_bytes, 9 * kMtu);
  EXPECT_THAT(from_b.received, testing::IsEmpty());
}

TEST_F(UltraNic, CreditsPaceASenderAndALostOneIsAskedForAgain) {
  config.congestion = {.scheme = "rccc", .rccc = {.rate = 0.25, .window = 0.05}};
  build();
  transfer(400);
  const double each_ns = to_ns(departures_of(390).at(0) - departures_of(190).at(0)) / 200;
  EXPECT_NEAR(each_ns, 4 * (kMtu + 130) * 0.01, 1);

  fate = [this, until = from_a.now() + 10_us](const Packet& packet) {
    return packet.opcode == Opcode::Credit && from_a.now() < until ? Fate{} : Fate{0_ps};
  };
  a->send(message(0, 200 * kMtu));
  finish();
  EXPECT_THAT(a->failures(), ElementsAre(Failure::None, Failure::None));
}

TEST_F(UltraNic, SendsAndImmediatesCompleteInOrderOverSprayedPackets) {
  config.uet.spraying = "oblivious";
  build();
  RandomStream random({3});
  fate = [&](const Packet&) { return Fate{Time(random.below(2'000'000))}; };
  for (std::uint64_t index = 0; index < 20; ++index) {
    const std::uint64_t address = index * 8 * kMtu;
    b->receive({address, address, 8 * kMtu});
    a->send(message(address, 5000, index % 2 == 0 ? Opcode::Send : Opcode::WriteWithImmediate));
  }
  b->on_done = [&](const Completion& done) {
    EXPECT_EQ(done.id, (b->done.size() - 1) * 8 * kMtu);
    EXPECT_TRUE(landed(done.id, 5000));
  };
  finish();
  EXPECT_THAT(b->failures(), testing::AllOf(testing::SizeIs(20), Each(Failure::None)));
}

}  // namespace
}  // namespace weft
