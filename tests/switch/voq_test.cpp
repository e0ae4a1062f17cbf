#include <gmock/gmock.h>

#include "benches/terminal.h"
#include "weft/switch/voq/egress_scheduler.h"
#include "weft/switch/voq/reassembly.h"
#include "weft/switch/voq/voqs.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// Leaf 0 of three, where address n is on leaf n. It records what its parts send, and when.
struct CellLeaf : testing::Test, CellHost {
  struct Log : std::vector<Packet> {
    template <class Field>
    auto each(Field field) const {
      std::vector<std::decay_t<std::invoke_result_t<Field, const Packet&>>> values;
      for (const Packet& packet : *this) values.push_back(std::invoke(field, packet));
      return values;
    }
    auto times() const { return each(&Packet::first_byte); }
    auto sequences() const {
      return each([](const Packet& packet) { return packet.cell.sequence; });
    }
  };
  using Attachments = std::vector<ForwardingTable::Attachment>;

  void record(Log& log, const PacketPtr& packet) const {
    log.emplace_back(*packet).first_byte = calendar.now();
  }
  void release(Packet& packet) override {
    if (std::exchange(packet.holder, Packet::kNoHolder) != Packet::kNoHolder)
      releases.push_back(calendar.now());
  }
  void send_to_fabric(PacketPtr packet) override { record(fabric, packet); }
  void send_to_host(PacketPtr packet) override { record(host, packet); }
  void send_control(PacketPtr packet) override { record(control, packet); }
  std::uint64_t queued_bytes(std::uint16_t /*port*/, unsigned /*lane*/) const override {
    return egress_depth;
  }
  void signal_congestion(Packet& /*packet*/, std::uint64_t depth) override {
    depths.push_back(depth);
  }

  void run_until(Time time) {
    calendar.run_before(time);
    calendar.advance_to(time);
  }

  Calendar calendar;
  CellConfig config{.payload = 256,
                    .header = 12,
                    .group = 2,
                    .credit = 1000,
                    .credit_speedup = 1.25,
                    .window = 3000,
                    .deep_rate = 80_Gbps};
  ForwardingTable table{
      std::make_shared<Attachments>(Attachments{{0, 0}, {1, 0}, {2, 0}}), 0, {}, {0, 0, 0}};
  CellCounters counters;
  CellParts parts{calendar, config, table, *this, counters};
  Log fabric, host, control;
  std::vector<Time> releases;
  std::vector<std::uint64_t> depths;
  std::uint64_t egress_depth = 0;
};

struct Voq : CellLeaf {
  /// With the gap, a packet of 980 bytes costs one credit.
  void add(int count, std::uint16_t bytes = 980, Address to = 1) {
    while (count-- > 0) {
      PacketPtr packet = make_packet();
      *packet = packet_of(bytes, to, 3);
      packet->holder = 0;
      voqs.add(std::move(packet));
    }
  }
  void grant(std::uint32_t total, Address from = 1) {
    voqs.on_credit(*parts.make(Opcode::CellCredit, from, 0, {total, 0, 3}));
    run_until(calendar.now() + 1_us);
  }

  Voqs voqs{parts, 1};
};

TEST_F(Voq, AsksAWindowAheadAndSendsOnlyOnCredit) {
  add(5);
  run_until(1_us);
  EXPECT_THAT(control.sequences(), ElementsAre(1, 2, 3));
  EXPECT_THAT(fabric, IsEmpty());
  grant(2);
  EXPECT_THAT(control.sequences(), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(depths, ElementsAre(4000, 3000));
  EXPECT_EQ(voqs.packets_held(), 3U);
}

// 980 bytes are 512 + 468, which are two cells each.
TEST_F(Voq, CutsAPacketIntoGroupsOfCellsWithAHeaderEach) {
  add(2);
  grant(2);
  EXPECT_THAT(fabric.each(&Packet::wire_bytes), ElementsAre(536, 492, 536, 492));
  EXPECT_THAT(fabric.sequences(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(fabric[0].opcode, Opcode::Cells);
  EXPECT_TRUE(fabric[1].opcode == Opcode::Write && fabric[1].cell.groups == 2);
  EXPECT_TRUE(fabric[1].lane == kCellLane && fabric[1].cell.lane == 3);
  EXPECT_EQ(counters.cells, 8U);
}

// Each packet costs a credit and a half, so the third credit only pays for the first two packets.
TEST_F(Voq, AnOverdraftComesOutOfTheNextCredit) {
  add(4, 1480);
  std::vector<std::uint64_t> held;
  for (const std::uint32_t total : {1, 2, 3, 4}) {
    grant(total);
    held.push_back(voqs.packets_held());
  }
  EXPECT_THAT(held, ElementsAre(3, 2, 2, 1));
}

TEST_F(Voq, APacketForThisLeafNeedsCreditButNoCells) {
  add(2, 980, 0);
  grant(1, 0);
  EXPECT_THAT(host.each(&Packet::wire_bytes), ElementsAre(980));
  EXPECT_THAT(fabric, IsEmpty());
}

// Three of five packets must go for the rest to fit 2,000 bytes. Each takes 98 ns, in or out.
TEST_F(Voq, SpillsAndReadsBackAtTheDeepBuffersRate) {
  config.spill_threshold = 2000;
  config.group = 4;
  add(5);
  run_until(1_us);
  EXPECT_THAT(releases, ElementsAre(0_ns, 98_ns, 196_ns));
  EXPECT_EQ(counters.deep_watermark, 3 * 980U);
  grant(3);
  EXPECT_THAT(fabric.times(), ElementsAre(1000_ns, 1098_ns, 1196_ns));
}

// A packet is 1,028 bytes of cells, and the 32nd takes the port past 32 KiB.
TEST_F(Voq, KeepsOnlyEnoughAtTheFabricsPortsToKeepThemBusy) {
  add(40);
  grant(40);
  EXPECT_EQ(voqs.packets_held(), 8U);
  voqs.on_cells_sent(1028);
  run_until(2_us);
  EXPECT_EQ(voqs.packets_held(), 7U);
}

TEST_F(Voq, DropsItsPacketsAfterSixteenRequestsWithoutAnAnswer) {
  config.timeout = 1_us;
  add(1);
  run_until(100_us);
  EXPECT_THAT(control, SizeIs(16));
  EXPECT_THAT(releases, ElementsAre(17_us));
  EXPECT_EQ(counters.watchdog_drops, 1U);
}

/// A credit is 100 ns of the port, and with the speed-up one is given every 80 ns.
struct CreditScheduler : CellLeaf {
  void request(Address from, std::uint32_t total, std::uint8_t lane = 3, bool again = false) {
    const PacketPtr packet = parts.make(Opcode::CellRequest, from, 0, {total, 0, lane});
    packet->resent = again;
    scheduler.on_request(*packet);
  }

  EgressScheduler scheduler{parts, 0, {.rate = 80_Gbps, .ets = {.strict = lane_bit(6)}}};
};

TEST_F(CreditScheduler, ServesLeavesInTurnAtThePortsRateTimesTheSpeedUp) {
  request(1, 3);
  request(2, 2);
  run_until(1_us);
  EXPECT_THAT(control.each(&Packet::destination), ElementsAre(1, 2, 1, 2, 1));
  EXPECT_THAT(control.sequences(), ElementsAre(1, 1, 2, 2, 3));
  EXPECT_THAT(control.times(), ElementsAre(0_ns, 80_ns, 160_ns, 240_ns, 320_ns));
}

TEST_F(CreditScheduler, AStrictPriorityGoesFirst) {
  request(1, 2);
  request(2, 2, 6);
  run_until(1_us);
  EXPECT_THAT(control.each(&Packet::destination), ElementsAre(2, 2, 1, 1));
}

TEST_F(CreditScheduler, StopsWhileTheEgressQueueHoldsAWindow) {
  egress_depth = 3000;
  request(1, 1);
  run_until(1_us);
  egress_depth = 2999;
  scheduler.wake();
  run_until(2_us);
  EXPECT_THAT(control.times(), ElementsAre(1_us));
}

TEST_F(CreditScheduler, ARepeatedRequestGetsTheSameTotalAgain) {
  request(1, 2);
  run_until(1_us);
  request(1, 2, 3, true);
  run_until(2_us);
  EXPECT_THAT(control.sequences(), ElementsAre(1, 2, 2));
}

/// Packet n has PSN n, and is the groups 2n and 2n + 1, of 500 bytes each.
struct CellReassembly : CellLeaf {
  void arrive(Time time, std::initializer_list<std::uint32_t> sequences, Address from = 1) {
    run_until(time);
    for (const std::uint32_t sequence : sequences) {
      PacketPtr group =
          parts.make(sequence % 2 == 0 ? Opcode::Cells : Opcode::Write, from, 0, {sequence, 2, 3});
      group->psn = sequence / 2;
      group->payload_bytes = 900;
      group->wire_bytes = 500;
      group->last_byte = time;
      reassembly.add(std::move(group));
    }
  }

  Reassembly reassembly{parts, Protocol::Roce};
};

// A RoCE write has 62 bytes of headers and a RETH of 16.
TEST_F(CellReassembly, RestoresEachLeafsOrderAndThePacketsSizeAndLane) {
  arrive(0_ns, {3, 1, 2});
  arrive(10_ns, {0, 1}, 2);
  arrive(20_ns, {0});
  EXPECT_THAT(host.each(&Packet::source), ElementsAre(2, 1, 1));
  EXPECT_THAT(host.each(&Packet::psn), ElementsAre(0, 0, 1));
  EXPECT_THAT(host.times(), ElementsAre(10_ns, 20_ns, 20_ns));
  EXPECT_TRUE(host[0].wire_bytes == 900 + 62 + 16 && host[0].lane == 3);
  EXPECT_EQ(counters.reassembly_watermark, 4 * 500U);
}

TEST_F(CellReassembly, AMissingGroupCostsItsPacketAfterTheTimeout) {
  config.timeout = 1_us;
  arrive(100_ns, {1, 2, 3});
  arrive(5_us, {0});
  EXPECT_THAT(host.each(&Packet::psn), ElementsAre(1));
  EXPECT_THAT(host.times(), ElementsAre(1100_ns));
  EXPECT_EQ(counters.reassembly_timeouts, 1U);
  EXPECT_EQ(counters.reassembly_drops, 1U);
  EXPECT_EQ(reassembly.packets_held(), 0U);
}

}  // namespace
}  // namespace weft
