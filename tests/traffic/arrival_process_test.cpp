#include "weft/traffic/arrival_process.h"

#include <gtest/gtest.h>

namespace weft {
namespace {

constexpr Time kPacketTime = 10_ns;  // 1,000 bytes at 800 Gb/s

struct Stream {
  double load = 0;
  double back_to_back = 0;  // the share of packets that arrive a packet's time after the last
  double burst = 0;
  bool is_slotted = true;
};

Stream observe(SyntheticTraffic traffic, std::uint64_t seed) {
  constexpr int kPackets = 200'000;
  traffic.sizes = {{974, 1000}};
  ArrivalProcess arrivals(traffic, 800_Gbps, {seed});
  Stream stream;
  double bursts = 0;
  for (int packet = 0; packet < kPackets; ++packet) {
    const Time last = arrivals.next();
    bursts += arrivals.is_in_burst() ? 0 : 1;
    arrivals.advance();
    stream.is_slotted &= arrivals.next() > last && last % traffic.slot_at(800_Gbps) == 0_ps;
    if (arrivals.next() - last == kPacketTime) stream.back_to_back += 1.0 / kPackets;
  }
  stream.load = to_ps(kPackets * kPacketTime) / to_ps(arrivals.next());
  stream.burst = kPackets / bursts;
  return stream;
}

TEST(ArrivalProcess, OffersItsLoadInSlotsWhateverTheirLengthAndTheBursts) {
  RandomStream random(Seed{1});
  for (std::uint64_t round = 0; round < 24; ++round) {
    const SyntheticTraffic traffic{.load = 0.01 + 0.99 * random.uniform(),
                                   .slot = std::array{0_ps, 1_ps, 625_ps}[round % 3],
                                   .burst = round % 2 == 0 ? 0 : 1 + 7 * random.uniform()};
    const Stream stream = observe(traffic, round);
    EXPECT_NEAR(stream.load / traffic.load, 1, 0.03) << round;
    EXPECT_NEAR(stream.burst / std::max(traffic.burst, 1.0), 1, 0.03) << round;
    EXPECT_TRUE(stream.is_slotted) << round;
  }
}

TEST(ArrivalProcess, BernoulliSlotsAreIndependentAndBurstsAreBackToBack) {
  EXPECT_NEAR(observe({.load = 0.3}, 1).back_to_back, 0.3, 0.005);
  EXPECT_EQ(observe({.load = 1}, 1).load, 1);
  // Seven of eight packets follow within a burst. A gap with a mean of 8 is empty once in 9.
  EXPECT_NEAR(observe({.load = 0.5, .burst = 8}, 1).back_to_back, 7.0 / 8 + 1.0 / 8 / 9, 0.005);
}

TEST(ArrivalProcess, WhatIsNotReadIsItsBacklog) {
  const ArrivalProcess arrivals({.load = 0.25, .sizes = {{974, 1000}}}, 800_Gbps, {1});
  EXPECT_EQ(arrivals.backlog(0_ps), 0U);
  EXPECT_EQ(arrivals.backlog(arrivals.next() + 400 * kPacketTime), 100U);
}

}  // namespace
}  // namespace weft
