#include <gmock/gmock.h>

#include "link/cable.h"
#include "weft/switch/egress/vl_arbitration.h"

namespace weft {
namespace {

using sc_core::sc_start;

// At 800G a byte takes 10 ps, and a credit update 60 ps.
constexpr Time kFlight = 100_ns;
const LinkConfig kLink{.rate = 800_Gbps, .latency = kFlight};

void expect_flight_and_serialisation() {
  Cable cable({kLink});
  cable.a.send_at(7_ps, packet_of(4096));
  sc_start();
  ASSERT_EQ(cable.b.received.size(), 1U);
  EXPECT_EQ(cable.b.received[0].first_byte, 100'007_ps);
  EXPECT_EQ(cable.b.received[0].last_byte, 140'967_ps);
  EXPECT_EQ(cable.a.port.counters().transmit_words, 1024U);
  EXPECT_EQ(cable.b.port.counters().receive_words, 1024U);
  EXPECT_EQ(packets_outstanding(), 0U);
}

TEST(Link, BytesArriveAfterFlightAndSerialisation) { expect_flight_and_serialisation(); }

TEST(Link, AFinerKernelResolutionGivesTheSameTimes) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_FS);
  expect_flight_and_serialisation();
}

struct LinkRate : testing::TestWithParam<std::uint64_t> {};

// 5,000 packets of 17 blocks also take the 12-bit credit counters round 20 times.
TEST_P(LinkRate, IsExactInTheLongRunAcrossCreditWraps) {
  Cable cable({{.rate = {GetParam() * 1'000'000'000}, .latency = kFlight}});
  cable.a.send_at(0_ps, packet_of(1048), 5000);
  sc_start();
  ASSERT_EQ(cable.b.received.size(), 5000U);
  EXPECT_EQ(cable.b.received.back().last_byte, kFlight + Time(5000ULL * 1048 * 8000 / GetParam()));
  EXPECT_EQ(cable.a.port.audit()[0].available, 2048U);
}

INSTANTIATE_TEST_SUITE_P(Gbps, LinkRate, testing::Values(147, 2880));

TEST(LinkCredits, AnUpdateWaitsBehindAPacketAndTakesWireTime) {
  Cable cable({.link = kLink, .peer_lane_buffer = 64});
  cable.a.send_at(0_ps, packet_of(64), 2);
  cable.b.send_at(90_ns, packet_of(4096), 2);  // on the wire when a's first packet is freed
  sc_start();
  const Time update_sent = 90_ns + 40'960_ps + 60_ps;
  EXPECT_EQ(cable.a.received.at(1).first_byte, update_sent + kFlight);
  EXPECT_EQ(cable.b.received.at(1).first_byte, update_sent + 2 * kFlight);
}

void expect_one_window_a_loop(std::uint64_t buffer, std::int64_t window, bool checked) {
  Cable cable({.link = {.rate = 800_Gbps, .latency = 1_us}, .peer_lane_buffer = buffer}, checked);
  cable.a.send_at(0_ps, packet_of(1024), 600);
  sc_start();
  const Time packet = 10'240_ps;
  const Time loop = packet + 1_us + 60_ps + 1_us;
  for (std::int64_t index = 0; index < 600; ++index) {
    ASSERT_EQ(cable.b.received.at(index).first_byte,
              1_us + index / window * loop + index % window * packet)
        << index;
  }
  // The terminal's clock has a cycle a picosecond.
  EXPECT_EQ(Time(cable.a.port.counters().transmit_wait), 599 / window * (loop - window * packet));
  EXPECT_EQ(cable.domain_a.in_step(), checked);
  EXPECT_EQ(cable.domain_b.in_step(), checked);
}

TEST(LinkCredits, ThroughputIsWindowOverLoopTime) { expect_one_window_a_loop(4_KiB, 4, false); }

TEST(LinkCredits, AForeignModuleKeepsDomainsInStepAndChangesNoTime) {
  expect_one_window_a_loop(4_KiB, 4, true);
}

TEST(LinkCredits, AtMost2048BlocksAreInFlight) { expect_one_window_a_loop(1_MiB, 128, true); }

TEST(LinkCredits, ABufferLargerThanTheWindowStillFills) {
  Cable cable({.link = kLink, .peer_lane_buffer = 1_MiB});
  cable.b.hold[0] = kNever;
  cable.a.send_at(0_ps, packet_of(4096), 300);
  sc_start();
  EXPECT_EQ(cable.b.received.size(), 256U);
  EXPECT_EQ(cable.a.port.audit()[0].queued_packets, 44U);
}

TEST(LinkCredits, ABlockedLaneLeavesTheOthersFree) {
  Cable cable({.link = {.lanes = 2}, .peer_lane_buffer = 4_KiB});
  cable.b.hold[0] = kNever;
  cable.a.send_at(0_ps, packet_of(1024, 0, 0), 10);
  cable.a.send_at(0_ps, packet_of(1024, 0, 1), 50);
  sc_start();
  const auto lanes = cable.a.port.audit();
  EXPECT_EQ(lanes[0].queued_packets, 6U);
  EXPECT_EQ(lanes[0].available, 0U);
  EXPECT_EQ(lanes[1].available, 64U);
  EXPECT_EQ(cable.b.received.size(), 54U);
}

TEST(LinkCredits, LostUpdatesAndDamagedPacketsLeakNothing) {
  Cable cable({.link = {.loss = 0.5, .lanes = 2}, .peer_lane_buffer = 2_KiB});
  for (std::uint8_t lane = 0; lane < 2; ++lane) {
    cable.a.send_at(0_ps, packet_of(1024, 0, lane), 500);
  }
  sc_start();
  EXPECT_EQ(cable.b.received.size(), 1000U);
  EXPECT_NEAR(static_cast<double>(cable.b.port.counters().receive_errors), 500, 64);  // 4 sigma
  for (const auto& lane : cable.a.port.audit()) EXPECT_EQ(lane.available, 32U);
}

TEST(LinkCredits, AnOverrunIsDroppedAndCounted) {
  Domain domain("domain");
  Terminal a("a", domain, {.link = kLink, .peer_lane_buffer = 5_KiB});
  Terminal b("b", domain, {.link = kLink, .lane_buffer = 3_KiB});
  connect(a.port, b.port);
  b.hold[0] = kNever;
  a.send_at(0_ps, packet_of(1024), 5);
  sc_start();
  EXPECT_EQ(b.received.size(), 3U);
  EXPECT_EQ(b.port.counters().overruns, 2U);
  EXPECT_EQ(b.port.audit()[0].buffered, 48U);
}

/// The lanes of the first 12 packets, when lanes 0 and 1 each have 20 of 2 KiB (weight 32) waiting.
std::string lane_order(const ArbitrationTables& tables) {
  Cable cable({{.lanes = 3, .arbitration = tables}});
  cable.a.send_at(0_ps, packet_of(64, 0, 2));  // keeps the wire busy while the queues fill
  for (std::uint8_t lane = 0; lane < 2; ++lane) {
    cable.a.send_at(1_ps, packet_of(2048, 0, lane), 20);
  }
  sc_start();
  std::string order;
  for (int index = 1; index <= 12; ++index) order += "012"[cable.b.received.at(index).lane];
  return order;
}

ArbitrationTables lane_0_high(std::uint32_t limit) { return {{{0, 255}}, {{2, 1}, {1, 1}}, limit}; }

TEST(LaneArbitration, LanesShareEquallyByDefault) { EXPECT_EQ(lane_order({}), "001100110011"); }

TEST(LaneArbitration, WeightsCount64BytesAndAStartedPacketFinishes) {
  EXPECT_EQ(lane_order({.low = {{2, 1}, {0, 65}, {1, 0}, {1, 32}}}), "000100010001");
}

TEST(LaneArbitration, HighLimit0IsOnePacket) {
  EXPECT_EQ(lane_order(lane_0_high(0)), "010101010101");
}

TEST(LaneArbitration, HighLimitCounts4KiB) {
  EXPECT_EQ(lane_order(lane_0_high(2)), "000010000100");
}

TEST(LaneArbitration, HighLimit255NeverYields) {
  VlArbiter arbiter(lane_0_high(255), 3);
  for (int packet = 0; packet < 1000; ++packet) {
    ASSERT_EQ(arbiter.pick(0b011), 0U);
    arbiter.charge(4096);
  }
  EXPECT_EQ(arbiter.pick(0b010), 1U);
}

}  // namespace
}  // namespace weft
