#include <cstring>

#include "benches/refusal.h"
#include "switch/switch_bench.h"
#include "weft/reduce/model_engine.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

/// Terminals play the node's neighbours, with data on lane 1 and ACKs on lane 0.
struct Aggregation : SwitchBench {
  static constexpr Address kNode = 60;
  static constexpr std::uint32_t kSegmentBytes = 988;  // 16 credit blocks with its headers

  Aggregation() : SwitchBench(4) {
    for (PortConfig& port : site.ports) {
      port.link.lanes = 2;
      port.lane_buffer = 8_KiB;
    }
    site.address = kNode;
    group.engine.slots = 4;
    group.retry.timeout = 50_us;
    group.make_engine = [](const char* name, Domain& domain, const EngineConfig& engine) {
      return std::make_unique<ModelEngine>(name, domain, engine);
    };
  }

  static Connection edge(Address from, Address to) {
    return {.local = from, .peer = to, .lane = 1, .framing = Framing::Aggregation};
  }

  void build_tree(std::uint16_t children) {
    for (std::uint16_t port = 0; port < children; ++port) {
      group.children.push_back({port, edge(kNode, port)});
    }
    site.groups = {group};
    build();
    for (Address port = 0; port < ends.size(); ++port) {
      ends[port].on_packet = [this, port](const Packet& packet) { on_packet(port, packet); };
    }
  }

  void on_packet(Address port, const Packet& packet) {
    if (packet.syndrome == Syndrome::SequenceError) naks.push_back(packet.psn);
    if (packet.opcode == Opcode::Acknowledge || ignores(port)) return;
    if (packet.psn == results[port].size()) {
      std::memcpy(&results[port].emplace_back(), packet.payload.bytes().data(), sizeof(float));
    }
    PacketPtr ack = make_acknowledgement(Syndrome::Ack, results[port].size());
    edge(port, kNode).address(*ack, 0);
    ends[port].port.send(std::move(ack));
  }

  void send(Address port, Time time, std::uint32_t psn, float value, bool damaged = false) {
    Packet packet;
    packet.opcode = Opcode::Send;
    packet.psn = psn;
    packet.damaged = damaged;
    packet.payload_bytes = packet.message_bytes = kSegmentBytes;
    packet.payload = Payload::allocate(kSegmentBytes);
    for (std::uint32_t offset = 0; offset < kSegmentBytes; offset += sizeof(float)) {
      std::memcpy(&packet.payload.fill()[offset], &value, sizeof(float));
    }
    edge(port, kNode).address(packet, edge(port, kNode).lane);
    ends[port].send_at(time, packet);
  }

  const AggregationNode& node() const { return *chip->aggregation(); }
  const GroupNode& tree() const { return *node().groups().front(); }

  AggregationGroup group;
  std::array<std::vector<float>, 4> results;
  std::vector<std::uint32_t> naks;
  std::function<bool(Address)> ignores = [](Address) { return false; };
};

TEST_F(Aggregation, ChildrenCombineInTreeOrderWhateverTheArrivalOrder) {
  build_tree(4);
  const std::array<float, 4> values{1e8F, 1, -1e8F, 1};  // the first 1 is absorbed, the last is not
  std::array<int, 4> turns{0, 1, 2, 3};
  std::uint32_t psn = 0;
  do {
    for (Address port = 0; port < 4; ++port) {
      send(port, psn * 1_us + turns[port] * 100_ns, psn, values[port]);
    }
    ++psn;
  } while (std::next_permutation(turns.begin(), turns.end()));
  finish();
  for (const auto& result : results) EXPECT_EQ(result, std::vector<float>(24, 1));
}

TEST_F(Aggregation, ASlowChildHoldsAFastOneBackThroughCredits) {
  build_tree(2);
  std::vector<float> sums;
  for (std::uint32_t psn = 0; psn < 40; ++psn) {
    send(0, 0_ps, psn, static_cast<float>(psn));
    send(1, 20_us, psn, 100);
    sums.push_back(static_cast<float>(psn + 100));
  }
  run_for(10_us);
  EXPECT_EQ(tree().slots_held(), 4U);
  EXPECT_EQ(tree().packets_held(), 8U);
  EXPECT_EQ(ends[0].port.counters().transmit_packets, 12U);
  EXPECT_THAT(tree().waits(), ElementsAre(Pair(1, "the operand of segment 0")));
  finish();
  EXPECT_EQ(results[0], sums);
  EXPECT_EQ(results[1], sums);
  EXPECT_EQ(tree().slots_held(), 0U);
  EXPECT_EQ(node().counters().retransmissions, 0U);
}

TEST_F(Aggregation, LostAndRepeatedOperandsAreSummedOnce) {
  build_tree(2);
  for (const std::uint32_t psn : {0, 1, 2, 3}) {
    send(0, 0_ps, psn, 1, psn == 1);
    send(0, 2_us, psn, 1);
    send(1, 0_ps, psn, 10);
  }
  finish();
  EXPECT_THAT(naks, ElementsAre(1));
  EXPECT_THAT(results[1], ElementsAre(11, 11, 11, 11));
  EXPECT_EQ(chip->counters().damaged_drops, 1U);
  EXPECT_EQ(node().counters().discards, 3U);  // 2 and 3 early, then 0 again
  EXPECT_EQ(node().counters().operands, 8U);
}

TEST_F(Aggregation, ALostResultIsSentAgainOnItsOwnEdge) {
  build_tree(2);
  ignores = [this](Address port) { return port == 1 && outside.now() < 10_us; };
  send(0, 0_ps, 0, 1);
  send(1, 0_ps, 0, 2);
  finish();
  EXPECT_THAT(results[1], ElementsAre(3));
  EXPECT_EQ(ends[0].received.size(), 1U);
  EXPECT_EQ(node().counters().timeouts, 1U);
  EXPECT_EQ(node().counters().retransmissions, 1U);
}

TEST_F(Aggregation, ASilentChildFillsTheWindowAndIsNamed) {
  group.retry.window = 2;
  build_tree(1);
  ignores = [](Address) { return true; };
  for (const std::uint32_t psn : {0, 1, 2}) send(0, 0_ps, psn, 1);
  sc_core::sc_start();
  EXPECT_EQ(node().counters().results, 2U);
  EXPECT_EQ(node().counters().timeouts, 8U);
  EXPECT_THAT(tree().waits(), ElementsAre(Pair(0, HasSubstr("an ACK of segment 0"))));
}

TEST_F(Aggregation, AnInnerNodeSendsSumsUpAndItsParentsResultsDown) {
  group.parent = {3, edge(kNode, 3)};
  build_tree(2);
  send(0, 0_ps, 0, 1);
  send(1, 0_ps, 0, 2);
  send(3, 2_us, 0, 42);
  finish();
  EXPECT_THAT(results,
              ElementsAre(ElementsAre(42), ElementsAre(42), ElementsAre(), ElementsAre(3)));
  EXPECT_EQ(tree().slots_held(), 0U);
}

TEST_F(Aggregation, APortOutsideTheTreeHasNoRouteToTheNode) {
  build_tree(2);
  send(2, 0_ps, 0, 1);
  finish();
  EXPECT_EQ(chip->counters().relay_errors, 1U);
}

TEST_F(Aggregation, AcksNeedALaneOfTheirOwn) {
  group.parent = {3, {.lane = 1, .ack_lane = 1}};
  EXPECT_THAT(refusal<ConfigError>([&] { build_tree(2); }), HasSubstr("lane apart"));
}

}  // namespace
}  // namespace weft
