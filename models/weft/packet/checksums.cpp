#include "weft/packet/checksums.h"

#include <boost/crc.hpp>
#include <vector>

namespace weft {
namespace {

struct Mask {
  std::size_t offset;
  std::uint8_t ones;
};

/// The fields that change in flight count as ones.
std::uint32_t invariant_crc(boost::crc_32_type crc, ByteView packet,
                            std::initializer_list<Mask> masks) {
  std::vector<std::uint8_t> masked(packet.begin(), packet.end());
  for (const Mask& mask : masks) masked.at(mask.offset) |= mask.ones;
  crc.process_bytes(masked.data(), masked.size());
  return crc.checksum();
}

boost::crc_32_type after_masked_lrh() {
  boost::crc_32_type crc;
  for (int byte = 0; byte < 8; ++byte) crc.process_byte(0xff);
  return crc;
}

}  // namespace

std::uint32_t roce_icrc(ByteView packet) {
  // TOS, TTL, the checksums of IP and UDP, and the BTH's FECN and BECN.
  return invariant_crc(
      after_masked_lrh(), packet,
      {{1, 0xff}, {8, 0xff}, {10, 0xff}, {11, 0xff}, {26, 0xff}, {27, 0xff}, {32, 0xff}});
}

std::uint32_t infiniband_icrc(ByteView packet) {
  constexpr std::size_t kLrhBytes = 8, kGlobalHeaderBytes = 60;
  if ((packet[1] & 3) == 3 && packet.size() >= kGlobalHeaderBytes) {
    // With a GRH: all of the LRH, the traffic class, flow label and hop limit; FECN and BECN.
    return invariant_crc(after_masked_lrh(), packet.subspan(kLrhBytes),
                         {{0, 0x0f}, {1, 0xff}, {2, 0xff}, {3, 0xff}, {7, 0xff}, {44, 0xff}});
  }
  return invariant_crc(boost::crc_32_type(), packet,
                       {{0, 0xf0}, {12, 0xff}});  // the VL; FECN and BECN
}

std::uint16_t infiniband_vcrc(ByteView packet) {
  return boost::crc<16, 0x100b, 0xffff, 0xffff, true, true>(packet.data(), packet.size());
}

std::uint32_t uet_crc(ByteView packet) {
  return boost::crc<32, 0x1edc6f41, 0xffffffff, 0xffffffff, true, true>(packet.data(),
                                                                        packet.size());
}

std::uint32_t ethernet_fcs(ByteView frame) {
  boost::crc_32_type crc;
  crc.process_bytes(frame.data(), frame.size());
  return crc.checksum();
}

std::uint16_t internet_checksum(ByteView bytes, std::uint64_t sum) {
  for (std::size_t index = 0; index < bytes.size(); ++index)
    sum += bytes[index] << (index % 2 == 0 ? 8 : 0);
  while (sum > 0xffff) sum = (sum & 0xffff) + (sum >> 16);
  return static_cast<std::uint16_t>(~sum);
}

}  // namespace weft
