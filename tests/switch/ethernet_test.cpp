#include "benches/refusal.h"
#include "switch/switch_bench.h"
#include "weft/switch/lookup/hashed_routing.h"

namespace weft {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::SizeIs;

/// Cells and packets are 1,000 bytes. Nothing is reserved, and the shared pool has 1,200 cells.
struct EthernetSwitch : SwitchBench {
  static constexpr std::uint64_t kHeadroom = 40'000;

  EthernetSwitch() {
    site.ports.assign(8, ethernet_port(10_ns, 0, kHeadroom));
    for (PortConfig& port : site.ports) port.peer_lane_buffer = 64_KiB;
    config.cell = 1000;
    config.buffer = 1'200'000 + 8 * kHeadroom;
    config.watchdog = 0_ps;
  }

  /// So slow that nothing leaves while a test fills its queue.
  void block(std::size_t port) { site.ports[port].link.rate = {1'000'000}; }
  void send(std::size_t from, Address to, int count, std::uint8_t lane = 3,
            Ecn ecn = Ecn::NotCapable) {
    Packet packet = packet_of(1000, to, lane);
    packet.ecn = ecn;
    packet.source = static_cast<Address>(from);
    ends[from].send_at(0_ps, packet, count);
  }
  void drain() {
    sc_core::sc_start();
    EXPECT_EQ(packets_outstanding(), 0U);
    EXPECT_EQ(chip->cells_held(), 0U);
  }
  double share_marked(std::size_t first, std::size_t last) {
    const auto is_marked = [](const Packet& packet) { return packet.ecn == Ecn::Marked; };
    return static_cast<double>(
               std::count_if(&ends[0].received.at(first), &ends[0].received.at(last), is_marked)) /
           static_cast<double>(last - first);
  }
};

// With alpha 1, a queue takes half of each slice that feeds it.
class SlicedSwitch : public EthernetSwitch, public testing::WithParamInterface<int> {};

TEST_P(SlicedSwitch, AQueueGetsItsShareOfEachSliceThatFeedsIt) {
  config.slices = 2;
  config.lossy_alpha = 1;
  block(0);
  build();
  send(2, 0, 1000, 0);
  send(GetParam(), 0, 1000, 0);
  run_for(20_us);
  EXPECT_NEAR(static_cast<double>(chip->cells_held()), GetParam() % 2 == 0 ? 300 : 600, 2);
  drain();
}

INSTANTIATE_TEST_SUITE_P(FromPort, SlicedSwitch, testing::Values(3, 4));

// N users of a pool B each settle at alpha x B / (1 + N x alpha).
TEST_F(EthernetSwitch, LosslessPortsPauseAtTheDynamicThreshold) {
  config.lossless_alpha = 0.5;
  block(0);
  build();
  for (const int port : {1, 2}) send(port, 0, 1000);
  run_for(20_us);
  for (const int port : {1, 2}) {
    const std::uint64_t headroom = chip->port(port).counters().headroom_watermark / 1000;
    EXPECT_NEAR(static_cast<double>(chip->port(port).audit()[3].buffered - headroom), 300, 1);
  }
  drain();
  EXPECT_THAT(ends[0].received, SizeIs(2000));
}

TEST_F(EthernetSwitch, ALossyQueueDropsAtItsThresholdAndSendersShareTheLoss) {
  config.lossy_alpha = 2;
  site.ports[0].link.rate = 400_Gbps;
  build();
  for (const int port : {1, 2}) send(port, 0, 20'000, 0);
  drain();
  EXPECT_NEAR(static_cast<double>(chip->queues().watermark(0)), 800'000, 2000);
  EXPECT_EQ(ends[0].received.size() + chip->counters().queue_drops, 40'000U);
  const auto from_1 = std::count_if(ends[0].received.begin(), ends[0].received.end(),
                                    [](const Packet& packet) { return packet.source == 1; });
  EXPECT_NEAR(static_cast<double>(from_1) / static_cast<double>(ends[0].received.size()), 0.5,
              0.03);
}

TEST_F(EthernetSwitch, RefusesHeadroomThatDoesNotFit) {
  config.buffer = 8 * kHeadroom - 1;
  EXPECT_THAT(refusal<ConfigError>([&] { build(); }), HasSubstr("do not fit"));
}

// The queue fills at once, so packet n of 10,000 leaves 9,999 - n behind it.
TEST_F(EthernetSwitch, MarksOnLeavingAlongTheRamp) {
  config.buffer = 100'000'000;
  config.marking = {true, 1'000'000, 9'000'000, 0.4};
  block(0);
  build();
  send(1, 0, 10'000, 3, Ecn::Capable);
  drain();
  EXPECT_EQ(share_marked(1, 999), 1);
  EXPECT_NEAR(share_marked(1000, 5000), 0.3, 0.025);
  EXPECT_NEAR(share_marked(5000, 9000), 0.1, 0.025);
  EXPECT_EQ(share_marked(9000, 9999), 0);
}

TEST_F(EthernetSwitch, WredDropsOnlyLossyPacketsThatCannotBeMarked) {
  config.marking = {true, 10'000, 10'000};
  block(0);
  build();
  send(1, 0, 100, 0);
  send(2, 0, 100, 1, Ecn::Capable);
  send(3, 0, 100, 3);
  drain();
  EXPECT_NEAR(static_cast<double>(chip->counters().early_drops), 100 - 11, 1);
  EXPECT_EQ(add_to_totals({}, chip->counters(), kSwitchCounters).drops,
            chip->counters().early_drops);
}

TEST_F(EthernetSwitch, AProbeReportsTheQueueThatItLeaves) {
  site.ports[0].link.rate = 1_Gbps;
  build();
  send(1, 0, 1);
  Packet probe = packet_of(100, 0, 3);
  probe.opcode = Opcode::Probe;
  ends[1].send_at(0_ps, probe);
  send(1, 0, 5);
  drain();
  EXPECT_EQ(ends[0].received.at(1).probe.queue_delay, 5100U * 8);
}

// The first look is at 50 us, and the queue has been stuck for a whole period at 150 us.
TEST_F(EthernetSwitch, TheWatchdogEmptiesAQueueThatStaysPaused) {
  config.watchdog = 100_us;
  build();
  ends[0].hold[3] = kNever;
  send(1, 0, 2000);
  drain();
  EXPECT_EQ(chip->counters().storms, 1U);
  EXPECT_EQ(ends[0].received.size() + chip->counters().watchdog_drops, 2000U);
  const StuckQueue& last = chip->watchdog()->records().back();
  EXPECT_TRUE(last.dropped && last.port == 0 && last.lane == 3 && last.time == 150_us);
  EXPECT_THAT(last.ingress_ports, testing::ElementsAre(1));
}

TEST_F(EthernetSwitch, TheWatchdogSparesAQueueThatStillMoves) {
  config.watchdog = 100_us;
  build();
  ends[0].hold[3] = 60_us;
  send(1, 0, 2000);
  drain();
  EXPECT_THAT(ends[0].received, SizeIs(2000));
}

TEST_F(EthernetSwitch, EcmpKeepsAFlowOnOnePortAndSpreadsFlows) {
  config.routing = "ecmp";
  build();
  Packet packet = packet_of(100, kRemote);
  for (packet.entropy = 0; packet.entropy < 1000; ++packet.entropy)
    ends[0].send_at(0_ps, packet, 2);
  drain();
  EXPECT_NEAR(static_cast<double>(ends[2].received.size()), 1000, 100);
  std::map<int, int> copies;
  for (const Packet& received : ends[2].received) ++copies[received.entropy];
  EXPECT_THAT(copies, Each(testing::Pair(testing::_, 2)));
}

// The expected values are zlib's crc32 of 0a000001 0a000002 11 c000 12b7, and then of 000105.
TEST(HeaderHash, IsTheCrcOfTheFiveTupleAndOptionallyTheQueuePair) {
  Packet packet = packet_of(100, 1);
  packet.entropy = 0xc000;
  packet.queue_pair = 5;
  EXPECT_EQ(header_hash(Protocol::Roce, packet, false), 0x043366c7U);
  EXPECT_EQ(header_hash(Protocol::Roce, packet, true), 0x8ea7312aU);
}

using InfiniBandMarking = SwitchBench;

TEST_F(InfiniBandMarking, OnlyTheRootOfCongestionMarks) {
  config.marking = {true, 10'000, 10'000};
  site.ports[0].link.rate = 100_Gbps;
  site.ports[1].peer_lane_buffer = 1024;
  build();
  ends[1].hold[0] = 1_us;
  for (const Address to : {0, 1}) {
    Packet packet = packet_of(1024, to);
    packet.ecn = Ecn::Capable;
    ends[2 + to].send_at(0_ps, packet, 100);
  }
  sc_core::sc_start();
  EXPECT_EQ(ends[0].received.at(50).ecn, Ecn::Marked);
  EXPECT_THAT(ends[1].received, Each(testing::Field(&Packet::ecn, Ecn::Capable)));
}

}  // namespace
}  // namespace weft
