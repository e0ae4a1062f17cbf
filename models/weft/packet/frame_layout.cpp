#include "weft/packet/frame_layout.h"

#include <boost/endian/conversion.hpp>

namespace weft {
namespace {

constexpr std::size_t kLrhBytes = 8;
constexpr std::size_t kBthBytes = 12;
constexpr std::size_t kUdpBytes = 8;
constexpr std::size_t kMacBytes = 12;
constexpr std::size_t kCrcBytes = 4;
constexpr std::size_t kVcrcBytes = 2;

}  // namespace

FrameLayout::FrameLayout(Protocol of, const Packet& packet, ByteView frame)
    : protocol(of), size(frame.size()) {
  const bool is_data = carries_data(packet.opcode);
  if (!is_ethernet(protocol)) {
    transport = kLrhBytes + (packet.is_global ? wire::kGrhBytes : 0);
    congestion = transport + 4;
    end = size - kVcrcBytes;
  } else if (packet.opcode == Opcode::Quality) {
    ether_type = kMacBytes;
    payload = payload_end = end = size;
    return;
  } else {
    ether_type = kMacBytes + (is_data ? wire::tag_bytes(packet.tag) : 0);
    const std::size_t network = ether_type + 2;
    const bool has_ip = protocol != Protocol::UnifiedUet;
    if (has_ip) ip = network;
    ports = network + (has_ip ? wire::kIpBytes : 0);
    congestion = has_ip ? ip + 1 : kSourceMac + 1;
    if (protocol != Protocol::Tcp) transport = ports + kUdpBytes;
    end = network + stated_length(frame);
  }
  payload_end = end;
  if (protocol != Protocol::Tcp && !packet.is_trimmed()) payload_end = crc = end - kCrcBytes;
  // An atomic's operands and its answer are header fields.
  const bool has_payload =
      is_data && !wants_response(packet.opcode) && packet.opcode != Opcode::AtomicResponse;
  const std::uint32_t bytes = has_payload ? packet.payload_bytes : 0;
  if (wire::format(protocol).has_queue_pair) payload_end -= wire::padded(bytes) - bytes;
  payload = payload_end - bytes;
}

std::size_t FrameLayout::stated_length(ByteView frame) const {
  const std::size_t field = !is_ethernet(protocol) ? 4 : ip != kAbsent ? ip + 2 : ports + 4;
  if (field + 2 > frame.size()) return 0;
  const std::size_t value = boost::endian::load_big_u16(&frame[field]);
  return is_ethernet(protocol) ? value : 4 * (value & 0x7ff);
}

std::string_view FrameLayout::part_at(std::size_t offset) const {
  const bool has_bth = wire::format(protocol).has_queue_pair;
  if (offset >= size) return "FCS";
  if (offset >= end) return is_ethernet(protocol) ? "padding" : "VCRC";
  if (offset >= crc) return has_bth ? "ICRC" : "CRC";
  if (offset >= payload_end) return "padding";
  if (offset >= payload) return "payload";
  if (offset >= transport && !has_bth) return "PDS or SES header";
  if (offset >= transport) return offset < transport + kBthBytes ? "BTH" : "extended header";
  if (offset >= ports) return protocol == Protocol::Tcp ? "TCP header" : "UDP header";
  if (offset >= ip) return "IP header";
  if (!is_ethernet(protocol)) return offset < kLrhBytes ? "LRH" : "GRH";
  if (offset >= ether_type) return offset < ether_type + 2 ? "EtherType" : "report";
  if (offset >= kMacBytes) return "CSIG tag";
  return offset >= kSourceMac ? "source address" : "destination address";
}

}  // namespace weft
