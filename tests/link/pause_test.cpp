#include "benches/refusal.h"
#include "link/cable.h"
#include "weft/switch/egress/ets.h"

namespace weft {
namespace {

using sc_core::sc_start;
using testing::HasSubstr;
using testing::SizeIs;

// 1,024 bytes take 10.44 ns with the gap, and a pause frame 0.84 ns. The buffer holds four.
const Packet kLossless = packet_of(1024, 0, 3);
PortConfig port_with(std::uint64_t headroom) { return ethernet_port(100_ns, 4_KiB, headroom); }

// The fifth packet crosses the threshold at 152.2 ns. The pause takes effect at 152.2 + 0.84 + 100
// + 50 = 303.04 ns, by when 30 packets have started.
TEST(Pause, StopsTheSenderAfterTheFlightAndItsReaction) {
  Cable cable(port_with(26_KiB));
  cable.b.hold[3] = kNever;
  cable.a.send_at(0_ps, kLossless, 100);
  sc_start();
  EXPECT_THAT(cable.b.received, SizeIs(30));
  EXPECT_EQ(cable.b.port.counters().overruns, 0U);
  EXPECT_EQ(cable.b.port.counters().headroom_watermark, 26_KiB);
  EXPECT_EQ(cable.a.port.audit()[3].queued_packets, 70U);
}

TEST(Pause, HeadroomThatIsOnePacketShortDropsOne) {
  Cable cable(port_with(25_KiB));
  cable.b.hold[3] = kNever;
  cable.a.send_at(0_ps, kLossless, 100);
  sc_start();
  EXPECT_EQ(cable.b.port.counters().overruns, 1U);
}

TEST(Pause, HoldsOnlyItsOwnPriority) {
  Cable cable(port_with(26_KiB));
  cable.b.hold[3] = kNever;
  cable.a.send_at(0_ps, kLossless, 100);
  cable.a.send_at(1_us, packet_of(1024, 0, 6));
  sc_start();
  EXPECT_EQ(cable.b.received.back().lane, 6);
  EXPECT_EQ(cable.b.received.back().first_byte, 1100_ns);
}

TEST(Pause, ALossyPriorityDropsAndNeverPauses) {
  Cable cable(port_with(26_KiB));
  cable.b.hold[0] = kNever;
  cable.a.send_at(0_ps, packet_of(1024), 10);
  sc_start();
  EXPECT_EQ(cable.b.port.counters().overruns, 6U);
  EXPECT_EQ(cable.b.port.counters().pauses_sent, 0U);
}

TEST(Pause, IsIgnoredByAPeerThatHasOtherPriorities) {
  PortConfig config = port_with(26_KiB);
  config.lossless = lane_bit(4);
  Cable cable(config);
  cable.b.hold[3] = kNever;
  cable.a.send_at(0_ps, kLossless, 100);
  sc_start();
  EXPECT_EQ(cable.b.port.counters().overruns, 70U);
}

// 1,000 quanta last 640 ns, so a pause is sent at 152.2 ns and every 320 ns until the last packet
// leaves the buffer at 413.2 ns + 10 us: 1 + 32 in all.
TEST(Pause, IsRenewedUntilTheBufferDrains) {
  PortConfig config = port_with(26_KiB);
  config.link.pause.quanta = 1000;
  config.resume_offset = 4_KiB;
  Cable cable(config);
  cable.b.hold[3] = 10_us;
  cable.a.send_at(0_ps, kLossless, 31);
  sc_start();
  EXPECT_EQ(cable.b.port.counters().pauses_sent, 33U);
  EXPECT_EQ(cable.b.received.at(30).first_byte, 10'413'200_ps + 840_ps + 100_ns + 50_ns + 100_ns);
  EXPECT_EQ(cable.a.port.counters().paused_nanoseconds, 10'564U - 303U);
}

struct PauseUnderLoss : testing::TestWithParam<std::uint64_t> {};

TEST_P(PauseUnderLoss, ALostResumeCostsOnlyThePausesTime) {
  PortConfig config = port_with(26_KiB);
  config.link.loss = 0.3;
  config.link.pause.quanta = 2000;
  config.seed = {GetParam()};
  Cable cable(config);
  cable.b.hold[3] = 500_ns;
  cable.a.send_at(0_ps, kLossless, 2000);
  sc_start();
  EXPECT_EQ(cable.b.received.size() + cable.b.port.counters().overruns, 2000U);
  EXPECT_EQ(cable.b.port.audit()[3].buffered, 0U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, PauseUnderLoss, testing::Range<std::uint64_t>(0, 4));

TEST(Pause, TheCheckerCatchesASenderThatReactsTooLate) {
  Domain domain("domain");
  PortConfig slow = port_with(1_MiB);
  slow.link.pause.reaction = 1_us;
  Terminal a("a", domain, slow);
  Terminal b("b", domain, slow);
  LinkChecker checker("checker", port_with(1_MiB));
  checker.splice(a.port, b.port);
  b.hold[3] = kNever;
  a.send_at(0_ps, kLossless, 100);
  EXPECT_THAT(refusal<std::exception>([] { sc_start(); }), HasSubstr("sent during a pause"));
}

std::array<int, kPriorities> shares(const EtsConfig& config, LaneMask ready,
                                    const std::array<int, kPriorities>& sizes) {
  EtsScheduler scheduler(config);
  std::array<int, kPriorities> bytes{};
  for (int total = 0; total < 10'000'000;) {
    const unsigned lane = scheduler.pick(ready);
    scheduler.charge(sizes[lane]);
    bytes[lane] += sizes[lane];
    total += sizes[lane];
  }
  return bytes;
}

TEST(Ets, SharesBytesByWeightWhateverThePacketSizes) {
  const auto bytes = shares({.weights = {{0, 10}, {1, 60}, {2, 30}}}, 0b101, {9000, 1, 100});
  EXPECT_NEAR(bytes[0], 2'500'000, 20'000);
  EXPECT_NEAR(bytes[2], 7'500'000, 20'000);
}

TEST(Ets, TheHighestStrictPriorityTakesAll) {
  EXPECT_EQ(shares({.strict = 0b0110}, 0b1111, {100, 100, 100, 100})[2], 10'000'000);
}

}  // namespace
}  // namespace weft
