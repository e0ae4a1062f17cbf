#pragma once

#include "weft/packet/byte_writer.h"
#include "weft/packet/wire.h"

namespace weft {

/// The ends of the Ethernet link that a frame is on.
struct MacAddresses {
  std::uint64_t source = 0;
  std::uint64_t destination = 0;
};

/// A LID is its address plus one, so this is the highest address that has a unicast LID.
inline constexpr Address kLastLidAddress = 0xbffe;

/// The largest payload that the LRH's length field allows.
inline constexpr std::uint32_t kLargestInfiniBandPayload = 8140;

/// A packet's bytes as a capture has them: all of an InfiniBand packet, or an Ethernet frame
/// without its FCS. Payload that is not carried is zeros.
Bytes encode(Protocol protocol, const Packet& packet, const MacAddresses& hop = {});

/// Ultra Ethernet's headers, the payload and the CRC. A trimmed packet has its headers alone.
Bytes encode_uet(const Packet& packet);

/// A CSIG tag, after its EtherType.
void add_tag(ByteWriter& out, const Packet& packet);

/// The 40 bytes that precede a datagram in its buffer: its GRH, or zeros and its IP header.
Bytes encode_grh(Protocol protocol, const Packet& packet);

}  // namespace weft
