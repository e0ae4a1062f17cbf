#pragma once

#include "weft/packet/wire.h"

/// The header fields that an Ethernet switch hashes, as they stand on the wire.
namespace weft::ip {

inline constexpr std::uint16_t kFirstSourcePort = 0xc000;
inline constexpr std::uint16_t kRocePort = 4791;
inline constexpr std::uint16_t kUetPort = 4793;
inline constexpr std::uint16_t kStreamPort = 48000;

/// Address 0 is 10.0.0.1.
constexpr std::uint32_t address_of(Address address) { return 0x0a000001 + address; }

/// An InfiniBand port's GID is the link-local prefix and its GUID, which ends in its IP address.
inline constexpr std::uint64_t kGidPrefix = 0xfe80000000000000;
constexpr std::uint64_t guid_of(Address address) {
  return 0x0200000000000000 | address_of(address);
}

constexpr std::uint8_t protocol_number(Protocol protocol) {
  return protocol == Protocol::Tcp ? 6 : 17;
}

struct Ports {
  std::uint16_t source;
  std::uint16_t destination;
};

/// The end of a TCP connection that sends data is the one that opened it.
inline Ports ports_of(Protocol protocol, const Packet& packet) {
  if (protocol != Protocol::Tcp) return {packet.entropy, is_uet(protocol) ? kUetPort : kRocePort};
  return carries_data(packet.opcode) ? Ports{packet.entropy, kStreamPort}
                                     : Ports{kStreamPort, packet.entropy};
}

/// The BTH's 24 bits. The lowest numbers belong to management.
inline constexpr std::uint32_t kQueuePairs = 0xfffe00;
constexpr std::uint32_t destination_queue_pair(std::uint32_t connection) {
  return 0x100 + connection % kQueuePairs;
}

}  // namespace weft::ip
