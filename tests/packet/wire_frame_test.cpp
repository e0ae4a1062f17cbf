#include "weft/packet/wire_frame.h"

#include <gmock/gmock.h>

#include "weft/core/random.h"

namespace weft {
namespace {

using testing::HasSubstr;

constexpr Protocol kEncodedProtocols[] = {Protocol::InfiniBand, Protocol::Roce, Protocol::Tcp,
                                          Protocol::Uet, Protocol::UnifiedUet};

PacketPtr random_packet(Protocol protocol, RandomStream& random, Opcode opcode = Opcode::Write) {
  PacketPtr packet = make_packet();
  packet->opcode = opcode;
  packet->lane = is_ethernet(protocol) ? 3 : 0;
  packet->ecn = Ecn::Capable;
  packet->psn = static_cast<std::uint32_t>(random.below(1U << 24));
  packet->stream_offset = packet->psn;
  if (carries_data(opcode)) {
    if (is_uet(protocol)) packet->tag = static_cast<Tag>(random.below(3));
    packet->payload_bytes = 1 + static_cast<std::uint32_t>(random.below(100));
    packet->offset = 4096 * static_cast<std::uint32_t>(random.below(2));
    packet->message_bytes = packet->offset + packet->payload_bytes;
    packet->payload = Payload::allocate(packet->payload_bytes);
    for (std::uint8_t& byte : packet->payload.fill())
      byte = static_cast<std::uint8_t>(random.below(256));
  }
  packet->wire_bytes = wire::bytes(protocol, *packet);
  return packet;
}

TEST(Checksums, TheFcsAndUltraEthernetsCrcHaveTheirCheckValues) {
  const Bytes digits{'1', '2', '3', '4', '5', '6', '7', '8', '9'};
  EXPECT_EQ(ethernet_fcs(digits), 0xcbf43926U);
  EXPECT_EQ(uet_crc(digits), 0xe3069283U);
}

TEST(WireFrame, WithTheLinksCrcEveryFlippedBitIsDamageAtItsByte) {
  RandomStream random(Seed{1});
  for (const Protocol protocol : kEncodedProtocols) {
    for (const Opcode opcode : {Opcode::Write, Opcode::Send, Opcode::Acknowledge}) {
      const WireFrame frame({.protocol = protocol, .has_fcs = is_ethernet(protocol)},
                            random_packet(protocol, random, opcode));
      EXPECT_EQ(frame.bytes().size(), frame.packet().wire_bytes);
      EXPECT_FALSE(frame.read(frame.bytes()).damage);
      for (std::size_t offset = 0; offset < frame.bytes().size(); ++offset) {
        Bytes given = frame.bytes();
        given[offset] ^= static_cast<std::uint8_t>(1U << random.below(8));
        EXPECT_EQ(frame.read(given).damage.value().offset, offset);
      }
    }
  }
}

TEST(WireFrame, WithoutTheFcsNoFlippedBitIsIgnored) {
  RandomStream random(Seed{2});
  for (const Protocol protocol : kEncodedProtocols) {
    const WireFrame frame({protocol}, random_packet(protocol, random));
    for (std::size_t bit = 0; bit < 8 * frame.bytes().size(); ++bit) {
      Bytes given = frame.bytes();
      given[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
      const WireFrame::Reading reading = frame.read(given);
      if (reading.damage || reading.refusal) continue;
      // No checksum covers the unified header's traffic class, or Ultra Ethernet's ports.
      EXPECT_TRUE(is_uet(protocol)) << bit;
      if (protocol == Protocol::UnifiedUet && bit / 8 == 7) continue;
      EXPECT_NE(reading.packet->entropy, frame.packet().entropy) << bit;
    }
  }
}

TEST(WireFrame, TakesOverWhatAPacketCanHold) {
  RandomStream random(Seed{3});
  for (int round = 0; round < 200; ++round) {
    const Protocol protocol = kEncodedProtocols[round % 5];
    const WireFrame frame({protocol}, random_packet(protocol, random));
    const PacketPtr wanted = copy_packet(frame.packet());
    if (random.chance(0.5)) wanted->ecn = Ecn::Marked;
    if (is_ethernet(protocol)) wanted->lane = static_cast<std::uint8_t>(random.below(8));
    if (is_ethernet(protocol) && protocol != Protocol::Tcp) wanted->entropy = 0xc123;
    wanted->payload = Payload::allocate(wanted->payload_bytes);
    std::ranges::fill(wanted->payload.fill(), static_cast<std::uint8_t>(round));

    const WireFrame::Reading reading = frame.read(encode(protocol, *wanted));
    ASSERT_FALSE(reading.damage || reading.refusal) << round;
    EXPECT_EQ(reading.packet->ecn, wanted->ecn);
    EXPECT_EQ(reading.packet->lane, wanted->lane);
    EXPECT_EQ(reading.packet->entropy, wanted->entropy);
    EXPECT_TRUE(std::ranges::equal(reading.packet->payload.bytes(), wanted->payload.bytes()));
  }
}

TEST(WireFrame, RefusesSoundFramesThatAPacketCannotHold) {
  RandomStream random(Seed{4});
  const WireFrame frame({.fixes_lanes = true}, random_packet(Protocol::Roce, random));
  const auto refusal = [&frame](auto change) {
    const PacketPtr packet = copy_packet(frame.packet());
    change(*packet);
    return frame.read(encode(Protocol::Roce, *packet)).refusal.value().cause;
  };
  EXPECT_THAT(refusal([](Packet& packet) { packet.psn ^= 1; }), HasSubstr("byte 53 (BTH)"));
  EXPECT_THAT(refusal([](Packet& packet) { ++packet.hops; }),
              HasSubstr("byte 22 (IP header) went in as 40 and came out as 3f"));
  EXPECT_THAT(refusal([](Packet& packet) { packet.lane = 1; }), HasSubstr("from 3 to 1"));
  EXPECT_THAT(refusal([](Packet& packet) { packet.sends_immediate = true; }),
              HasSubstr("its length field agrees"));
}

TEST(WireFrame, ADamagedFrameIsNearerItselfThanItsNeighbour) {
  RandomStream random(Seed{5});
  const WireFrame frame({}, random_packet(Protocol::Roce, random));
  PacketPtr next = copy_packet(frame.packet());
  next->psn ^= 1;
  const WireFrame neighbour({}, std::move(next));
  Bytes given = frame.bytes();
  given[53] ^= 1;  // the PSN's last byte
  EXPECT_LT(frame.distance(given), neighbour.distance(given));
}

}  // namespace
}  // namespace weft
