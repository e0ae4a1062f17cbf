#pragma once

#include <cstdint>
#include <span>

namespace weft {

using ByteView = std::span<const std::uint8_t>;

/// RoCEv2's ICRC of an IPv4 packet without options, from its header up to the ICRC. All the CRCs
/// go on the wire low byte first.
std::uint32_t roce_icrc(ByteView packet);

/// InfiniBand's ICRC of a packet without a GRH, from its LRH up to the ICRC.
std::uint32_t infiniband_icrc(ByteView packet);

/// InfiniBand's VCRC.
std::uint16_t infiniband_vcrc(ByteView packet);

/// Ultra Ethernet's CRC, from the PDS header on.
std::uint32_t uet_crc(ByteView packet);

std::uint32_t ethernet_fcs(ByteView frame);

/// RFC 1071. `sum` has the 16-bit words of a pseudo-header.
std::uint16_t internet_checksum(ByteView bytes, std::uint64_t sum = 0);

}  // namespace weft
