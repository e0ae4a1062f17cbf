#pragma once

#include "weft/packet/wire.h"
#include "weft/transport/sequence.h"

namespace weft {

/// One end's view of a reliable connection. On plane n, both addresses are n higher.
struct Connection {
  Address local = 0;
  Address peer = 0;
  std::uint32_t number = 0;  ///< as the peer knows the connection
  std::uint8_t lane = 0;
  std::uint8_t ack_lane = 0;
  Framing framing = Framing::Standard;
  bool may_reorder = false;
  Protocol protocol = Protocol::InfiniBand;
  Ecn ecn = Ecn::NotCapable;
  std::uint16_t entropy = 0;
  Time round_trip{0};           ///< unloaded
  bool is_selective = false;    ///< its receiver reports early packets, in place of a NAK
  bool has_scoreboard = false;  ///< its sender knows the fate of each packet
  bool echoes_marks = false;
  bool accepts_trims = false;
  bool answers_each_packet = false;  ///< an ACK names the packet that drew it, and so its path

  /// Completes a packet whose opcode and message fields are set.
  void address(Packet& packet, std::uint8_t on_lane, unsigned plane = 0) const {
    packet.source = local + plane;
    packet.destination = peer + plane;
    packet.queue_pair = number;
    packet.entropy = entropy;
    packet.ecn = ecn;
    packet.framing = framing;
    packet.lane = on_lane;
    packet.may_reorder = may_reorder;
    packet.hops = 0;
    packet.wire_bytes = wire::bytes(protocol, packet);
  }
};

/// Acknowledges every packet before `sequence`, once it is addressed.
inline PacketPtr make_acknowledgement(Syndrome syndrome, std::uint64_t sequence) {
  PacketPtr packet = make_packet();
  packet->opcode = Opcode::Acknowledge;
  packet->syndrome = syndrome;
  packet->psn = wire_psn(sequence);
  return packet;
}

}  // namespace weft
