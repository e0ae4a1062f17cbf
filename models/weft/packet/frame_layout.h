#pragma once

#include <string_view>

#include "weft/packet/checksums.h"
#include "weft/packet/wire.h"

namespace weft {

/// Where the parts of an encoded frame start. A part that the frame lacks is at kAbsent.
struct FrameLayout {
  static constexpr std::size_t kAbsent = ~std::size_t{0} / 2;
  static constexpr std::size_t kSourceMac = 6;

  /// `frame` is what encode() gave for the packet.
  FrameLayout(Protocol protocol, const Packet& packet, ByteView frame);

  /// The name of the part that holds a byte.
  std::string_view part_at(std::size_t offset) const;

  /// The bytes that a frame's length field gives, from whichever header it counts. 0 without one.
  std::size_t stated_length(ByteView frame) const;

  /// Whether a byte is one that marking changes: the DSCP, ECN or FECN, or the IP checksum.
  bool is_marking(std::size_t offset) const {
    return offset == congestion || offset == ip + 10 || offset == ip + 11;
  }

  Protocol protocol;
  std::size_t ether_type = kAbsent;
  std::size_t ip = kAbsent;
  std::size_t ports = kAbsent;       ///< UDP's or TCP's header
  std::size_t transport = kAbsent;   ///< the BTH, or Ultra Ethernet's PDS header
  std::size_t congestion = kAbsent;  ///< the byte with the DSCP and ECN, or with the FECN
  std::size_t payload = 0;
  std::size_t payload_end = 0;
  std::size_t crc = kAbsent;  ///< the ICRC, or Ultra Ethernet's CRC
  std::size_t end = 0;        ///< before Ethernet's padding, or the VCRC
  std::size_t size = 0;       ///< without the FCS
};

}  // namespace weft
