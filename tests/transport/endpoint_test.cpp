#include "transport/transport_bench.h"

namespace weft {
namespace {

using Endpoints = TransportBench;

Packet data_packet(std::uint32_t psn = 0) {
  Packet packet;
  packet.psn = psn;
  packet.wire_bytes = FakeQueuePair::kPacketBytes;
  packet.payload_bytes = 900;
  packet.offset = 900 * psn;
  return packet;
}

TEST_F(Endpoints, RcEchoesEachMarkOnce) {
  FakeQueuePair& pair = add_pair();
  pair.connection.echoes_marks = true;
  const auto endpoint = make("roce")->open(pair);
  Packet marked = data_packet();
  marked.ecn = Ecn::Marked;
  for (const Packet& packet : {marked, data_packet(), marked}) endpoint->on_data(packet, 0);
  Packet ack;
  endpoint->fill_ack(ack, nullptr);
  EXPECT_EQ(ack.marks, 2U);
  endpoint->fill_ack(ack, nullptr);
  EXPECT_EQ(ack.marks, 0U);
}

// The stream opens with a header of 16 bytes.
TEST_F(Endpoints, TcpAnswersANewGapAndCountsInBytes) {
  const auto endpoint = make("tcp")->open(add_pair());
  EXPECT_FALSE(endpoint->wants_ack(data_packet(), false));
  EXPECT_TRUE(endpoint->wants_ack(data_packet(), true));
  endpoint->on_placed(data_packet(0));
  for (const std::uint32_t psn : {2, 3}) {
    Packet early = data_packet(psn);
    early.stream_offset = 16 + 900 * psn;
    endpoint->on_early(early);
  }
  Packet ack;
  endpoint->fill_ack(ack, nullptr);
  EXPECT_EQ(ack.stream_offset, 916U);
  EXPECT_EQ(ack.selective_bytes.start, 1816U);
  EXPECT_EQ(ack.selective_bytes.end, 3616U);
}

// A segment of 1,000 bytes costs 300 ns, and 160 ns at 50G.
TEST_F(Endpoints, TcpQueuesAConnectionsWorkOnItsCore) {
  stack.cores = 2;
  const auto tcp = make("tcp");
  EXPECT_EQ(tcp->run_on_core(0, 0_ps, 1000), 460_ns);
  EXPECT_EQ(tcp->run_on_core(1, 0_ps, 1000), 460_ns);
  EXPECT_EQ(tcp->run_on_core(2, 0_ps, 1000), 920_ns);
  EXPECT_EQ(tcp->busiest_core(), 920_ns);
}

// Each packet counts as 1 KiB.
TEST_F(Endpoints, APdcAnswersTheFirstPacketAndThenEveryFewKiB) {
  uet.ack_bytes = 4_KiB;
  const auto transport = make("uet");
  const auto endpoint = transport->open(add_pair());
  for (std::uint32_t psn = 0; psn < 9; ++psn)
    EXPECT_EQ(endpoint->wants_ack(data_packet(psn), false), psn % 4 == 0) << psn;
  run_until(300_ns);
  const Packet cause = data_packet(8);
  Packet ack;
  endpoint->fill_ack(ack, &cause);
  EXPECT_EQ(ack.answered.psn, 8U);
  EXPECT_EQ(ack.answered.received, 36U);  // 9,036 bytes, in units of 256
  EXPECT_EQ(ack.service_time, 2);         // of 128 ns
}

// 100G carries 100 packets of 1,024 bytes in a round trip.
TEST_F(Endpoints, AnRcccSenderSpendsItsWindowAndThenAsks) {
  congestion.rccc.window = 1;
  const auto transport = make("uet", {.credits = true});
  FakeQueuePair& pair = add_pair();
  pair.sender.keep_scoreboard(1, 8192_ns);
  const auto endpoint = transport->open(pair);
  const auto send_all = [&] {
    int sent = 0;
    for (Packet packet = data_packet(); endpoint->may_send(0); ++sent) endpoint->on_send(packet, 0);
    return sent;
  };
  EXPECT_EQ(send_all(), 100);
  ASSERT_EQ(pair.control.size(), 1U);
  EXPECT_EQ(pair.control[0].opcode, Opcode::CreditRequest);
  Packet credit;
  credit.opcode = Opcode::Credit;
  credit.credit = 12;
  endpoint->on_control(credit, 0);
  EXPECT_EQ(send_all(), 3);
}

// A credit is for four packets, or 16 units, which take 327.68 ns at 100G.
TEST_F(Endpoints, AnRcccReceiverGivesItsLinkOutInTurn) {
  const auto transport = make("uet", {.credits = true});
  Packet request;
  request.opcode = Opcode::CreditRequest;
  request.credit = 32;
  std::vector<std::unique_ptr<Endpoint>> endpoints;
  for (int sender = 0; sender < 2; ++sender)
    endpoints.emplace_back(transport->open(add_pair()))->on_control(request, 0);
  run_until(10_us);
  for (std::uint32_t turn = 0; turn < 4; ++turn) {
    const Packet& credit = pairs[turn % 2]->control.at(turn / 2);
    EXPECT_EQ(credit.first_byte, turn * 327'680_ps);
    EXPECT_EQ(credit.credit, 16 * (turn / 2 + 1));
  }
}

}  // namespace
}  // namespace weft
