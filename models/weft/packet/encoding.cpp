#include "weft/packet/encoding.h"

#include <cstring>

#include "weft/packet/checksums.h"
#include "weft/packet/ip.h"
#include "weft/packet/rnr_timer.h"

namespace weft {
namespace {

constexpr std::uint32_t kPsnMask = 0xffffff;

bool is_self_locating_write(const Packet& packet) {
  return packet.framing == Framing::SelfLocating && is_write(packet.opcode);
}

std::uint8_t bth_opcode(Protocol protocol, const Packet& packet) {
  // The probes use the range that is left to manufacturers.
  constexpr std::pair<Opcode, std::uint8_t> kFixed[] = {
      {Opcode::Read, 0x0c},        {Opcode::Acknowledge, 0x11}, {Opcode::AtomicResponse, 0x12},
      {Opcode::CompareSwap, 0x13}, {Opcode::FetchAdd, 0x14},    {Opcode::Probe, 0xc0},
      {Opcode::ProbeReply, 0xc1}};
  for (const auto& [opcode, code] : kFixed) {
    if (packet.opcode == opcode) return code;
  }
  if (packet.opcode == Opcode::Notification) return protocol == Protocol::Roce ? 0x81 : 0x80;
  if (packet.opcode == Opcode::ReadResponse)
    return packet.starts_message() ? (packet.ends_message() ? 0x10 : 0x0d)
                                   : (packet.ends_message() ? 0x0f : 0x0e);
  if (packet.framing == Framing::Aggregation) return 0xc2;
  if (packet.is_datagram_send()) return packet.has_immediate() ? 0x65 : 0x64;
  const bool first = packet.starts_message() || is_self_locating_write(packet);
  const bool last = packet.ends_message() || is_self_locating_write(packet);
  const int place = last ? (first ? 4 : 2) + (packet.has_immediate() ? 1 : 0) : (first ? 0 : 1);
  const int service = packet.framing == Framing::Unreliable ? 0x20 : 0x00;
  return static_cast<std::uint8_t>(service + (packet.opcode == Opcode::Send ? 0x00 : 0x06) + place);
}

void add_bth(ByteWriter& out, Protocol protocol, const Packet& packet) {
  const std::uint32_t pad = wire::padded(packet.payload_bytes) - packet.payload_bytes;
  const bool fecn = protocol == Protocol::InfiniBand && packet.ecn == Ecn::Marked;
  const bool becn = packet.opcode == Opcode::Notification;
  // An ACK names the last packet that it covers, and a NAK the first that it does not.
  const bool is_ack = packet.opcode == Opcode::Acknowledge && packet.syndrome == Syndrome::Ack;
  out.big<1>(bth_opcode(protocol, packet))
      .big<1>((packet.solicits ? 0x80 : 0) | pad << 4)
      .big<2>(0xffff);
  out.big<1>((fecn ? 0x80 : 0) | (becn ? 0x40 : 0))
      .big<3>(ip::destination_queue_pair(packet.queue_pair));
  const bool wants_ack = packet.ack_request && !is_unanswered(packet.framing);
  out.big<1>((wants_ack ? 0x80 : 0) | (packet.may_reorder && !becn ? 0x40 : 0));
  out.big<3>((packet.psn - (is_ack ? 1 : 0)) & kPsnMask);
}

void add_request(ByteWriter& out, const Packet& packet) {
  out.big<8>(packet.remote_address).big<4>(packet.remote_key);
  if (is_atomic(packet.opcode)) {
    const AtomicOperands operands = packet.operands();
    out.big<8>(operands.operand)
        .big<8>(packet.opcode == Opcode::CompareSwap ? operands.compare : 0);
  } else {
    out.big<4>(packet.read_bytes);
  }
}

// The model carries an atomic's result as payload, but on the wire it is a big-endian header field.
void add_original_value(ByteWriter& out, const Packet& packet) {
  std::uint64_t value = 0;
  std::memcpy(&value, packet.payload.bytes().data(), sizeof value);
  out.big<8>(value);
}

void add_data(ByteWriter& out, const Packet& packet) {
  if (wants_response(packet.opcode)) return add_request(out, packet);
  if (is_response(packet.opcode) && (packet.starts_message() || packet.ends_message()))
    out.big<1>(0x1f).zeros(3);
  if (packet.opcode == Opcode::AtomicResponse && packet.payload)
    return add_original_value(out, packet);
  if (is_self_locating_write(packet)) {
    out.big<8>(packet.remote_address + packet.offset)
        .big<4>(packet.remote_key)
        .big<4>(packet.payload_bytes);
  } else if (is_write(packet.opcode)) {
    if (packet.starts_message())
      out.big<8>(packet.remote_address).big<4>(packet.remote_key).big<4>(packet.message_bytes);
  } else if (packet.is_datagram_send()) {
    out.big<4>(packet.remote_key)
        .big<4>(ip::destination_queue_pair(static_cast<std::uint32_t>(packet.remote_address)));
  } else if (packet.framing == Framing::SelfLocating && packet.opcode != Opcode::AtomicResponse) {
    out.big<4>(packet.opcode == Opcode::Send ? packet.receive_index : packet.remote_key)
        .big<4>(packet.offset);
  } else if (packet.framing == Framing::Aggregation) {
    out.big<1>(static_cast<unsigned>(packet.reduction.type))
        .big<1>(static_cast<unsigned>(packet.reduction.op));
    out.big<2>(packet.withheld_bytes).big<4>(packet.result_rank);
  }
  if (packet.has_immediate()) out.big<4>(packet.immediate);
  out.payload(packet);
  out.zeros(wire::padded(packet.payload_bytes) - packet.payload_bytes);
}

unsigned aeth_syndrome(const Packet& packet) {
  constexpr std::uint8_t kSyndromes[] = {0x1f, 0x60, 0x20, 0x61, 0x62, 0x63};
  return kSyndromes[static_cast<std::size_t>(packet.syndrome)] |
         (packet.syndrome == Syndrome::ReceiverNotReady ? rnr_timer_code(packet.retry_after_ns)
                                                        : 0);
}

void add_rdma(ByteWriter& out, Protocol protocol, const Packet& packet) {
  add_bth(out, protocol, packet);
  if (carries_data(packet.opcode)) {
    add_data(out, packet);
  } else if (packet.opcode == Opcode::Notification) {
    out.zeros(wire::kNotificationBytes);
  } else if (packet.opcode != Opcode::Acknowledge) {
    out.big<4>(packet.probe.timestamp).big<4>(packet.probe.queue_delay);
  } else {
    out.big<1>(aeth_syndrome(packet)).zeros(3);
    if (packet.selective != 0) out.big<4>(packet.selective_psn).big<8>(packet.selective);
  }
}

void add_tcp(ByteWriter& out, const Packet& packet) {
  constexpr unsigned kEcho = 0x40, kAck = 0x10, kPush = 0x08;
  const ip::Ports ports = ip::ports_of(Protocol::Tcp, packet);
  const bool is_data = carries_data(packet.opcode);
  const bool has_sack = !is_data && packet.selective != 0;
  // Numbering starts at 1, as after a handshake.
  out.big<2>(ports.source).big<2>(ports.destination);
  out.big<4>(1 + (is_data ? packet.stream_offset : 0))
      .big<4>(1 + (is_data ? 0 : packet.stream_offset));
  out.big<1>((has_sack ? 11 : 8) << 4);
  out.big<1>(kAck | (is_data && packet.ends_message() ? kPush : 0) |
             (packet.marks > 0 ? kEcho : 0));
  out.big<2>(0xffff).zeros(4).big<4>(0x0101080a).zeros(8);
  if (has_sack)
    out.big<4>(0x0101050a)
        .big<4>(1 + packet.selective_bytes.start)
        .big<4>(1 + packet.selective_bytes.end);
  if (!is_data) return;
  if (packet.starts_message())
    out.big<8>(packet.remote_address).big<4>(packet.message_bytes).big<4>(packet.immediate);
  out.payload(packet);
}

void set_checksum(Bytes& bytes, std::size_t offset, std::uint16_t checksum) {
  bytes[offset] = static_cast<std::uint8_t>(checksum >> 8);
  bytes[offset + 1] = static_cast<std::uint8_t>(checksum);
}

unsigned traffic_class(const Packet& packet) {
  constexpr unsigned kEcnBits[] = {0b00, 0b10, 0b11};
  const unsigned dscp =
      (packet.lane == 3 ? 26 : 8 * packet.lane) + (packet.trim == Trim::DoneAtLastHop ? 1 : 0);
  return dscp << 2 | kEcnBits[static_cast<std::size_t>(packet.ecn)];
}

/// From UDP's or TCP's header on.
std::uint32_t segment_bytes(Protocol protocol, const Packet& packet) {
  if (protocol == Protocol::Tcp) return wire::bytes(protocol, packet) - wire::kEthernetIpBytes;
  if (protocol == Protocol::Roce)
    return wire::kRoceBytes + wire::rdma_bytes(packet) - wire::kEthernetIpBytes;
  const std::uint32_t uet =
      (protocol == Protocol::UnifiedUet ? wire::kUetBytes : wire::base_bytes(protocol)) -
      wire::kEthernetIpBytes;
  if (!packet.is_trimmed()) return uet + wire::uet_bytes(packet);
  return packet.wire_bytes - wire::tag_bytes(packet.tag) - (wire::base_bytes(protocol) - uet);
}

// Nothing is enciphered, and the tag that takes the CRC's place is zeros.
Bytes in_security_header(const Packet& packet, std::uint32_t header, Bytes inner) {
  constexpr unsigned kTss = 1;
  const bool has_source = header > wire::kTssBytes;
  Bytes bytes;
  ByteWriter out(bytes);
  out.big<1>(kTss << 3 | (has_source ? 4U : 0U)).zeros(3);
  if (has_source) out.big<4>(packet.source);
  if (!packet.is_trimmed()) inner.resize(inner.size() - 4);
  out.big<8>(packet.psn).append(inner);
  return bytes;
}

void add_udp(ByteWriter& out, Protocol protocol, const Packet& packet) {
  const std::uint32_t length = segment_bytes(protocol, packet);
  out.big<2>(packet.entropy)
      .big<2>(ip::ports_of(protocol, packet).destination)
      .big<2>(length)
      .zeros(2);
  if (!is_uet(protocol)) return add_rdma(out, protocol, packet);
  Bytes rest = encode_uet(packet);
  if (const std::uint32_t header = wire::format(protocol).security_header; header > 0)
    rest = in_security_header(packet, header, std::move(rest));
  rest.resize(length - 8);
  out.append(rest);
}

Bytes ip_header(Protocol protocol, const Packet& packet) {
  Bytes bytes;
  ByteWriter out(bytes);
  out.big<1>(0x45)
      .big<1>(traffic_class(packet))
      .big<2>(wire::kIpBytes + segment_bytes(protocol, packet));
  out.zeros(2)
      .big<2>(0x4000)
      .big<1>(64 - std::min<unsigned>(packet.hops, 63))
      .big<1>(ip::protocol_number(protocol))
      .zeros(2);
  out.big<4>(ip::address_of(packet.source)).big<4>(ip::address_of(packet.destination));
  set_checksum(bytes, 10, internet_checksum(bytes));
  return bytes;
}

Bytes encode_ip(Protocol protocol, const Packet& packet) {
  Bytes bytes = ip_header(protocol, packet);
  ByteWriter out(bytes);
  if (protocol == Protocol::Tcp) {
    add_tcp(out, packet);
    const std::uint64_t pseudo_header =
        std::uint64_t{ip::address_of(packet.source)} + ip::address_of(packet.destination) +
        ip::protocol_number(protocol) + segment_bytes(protocol, packet);
    set_checksum(bytes, wire::kIpBytes + 16,
                 internet_checksum(ByteView(bytes).subspan(wire::kIpBytes), pseudo_header));
  } else {
    add_udp(out, protocol, packet);
    if (protocol == Protocol::Roce) out.little<4>(roce_icrc(bytes));
  }
  return bytes;
}

// Headers without a public EtherType use the two that IEEE 802 sets aside for experiments.
Bytes encode_ethernet(Protocol protocol, const Packet& packet, const MacAddresses& hop) {
  constexpr unsigned kIp = 0x0800, kUnified = 0x88b5, kOwn = 0x88b6;
  Bytes bytes;
  ByteWriter out(bytes);
  if (packet.opcode == Opcode::Quality) {
    out.big<6>(hop.destination).big<6>(hop.source).big<2>(kOwn).payload(packet);
    bytes.resize(packet.wire_bytes - wire::kFcsBytes);
    return bytes;
  }
  if (protocol == Protocol::UnifiedUet) {
    out.big<1>(0x02)
        .zeros(3)
        .big<2>(packet.destination)
        .big<1>(0x02)
        .big<1>(traffic_class(packet))
        .zeros(2)
        .big<2>(packet.source);
  } else {
    out.big<6>(hop.destination).big<6>(hop.source);
  }
  if (carries_data(packet.opcode) && packet.tag != Tag::None) add_tag(out.big<2>(kOwn), packet);
  if (protocol == Protocol::UnifiedUet) {
    add_udp(out.big<2>(kUnified), protocol, packet);
  } else {
    out.big<2>(kIp).append(encode_ip(protocol, packet));
  }
  bytes.resize(std::max<std::size_t>(bytes.size(), wire::kMinFrameBytes - wire::kFcsBytes));
  return bytes;
}

}  // namespace

Bytes encode_grh(Protocol protocol, const Packet& packet) {
  constexpr unsigned kVersion = 6, kBthFollows = 0x1b, kBthAndIcrcBytes = 16;
  Bytes bytes;
  ByteWriter out(bytes);
  if (is_ethernet(protocol)) {
    out.zeros(wire::kGrhBytes - wire::kIpBytes).append(ip_header(protocol, packet));
    return bytes;
  }
  out.big<4>(kVersion << 28).big<2>(kBthAndIcrcBytes + wire::rdma_bytes(packet));
  out.big<1>(kBthFollows).big<1>(1);
  for (const Address address : {packet.source, packet.destination})
    out.big<8>(ip::kGidPrefix).big<8>(ip::guid_of(address));
  return bytes;
}

Bytes encode(Protocol protocol, const Packet& packet, const MacAddresses& hop) {
  if (is_ethernet(protocol)) return encode_ethernet(protocol, packet, hop);
  Bytes bytes;
  ByteWriter out(bytes);
  constexpr unsigned kBthFollows = 2, kGrhFollows = 3;
  out.big<1>(packet.lane << 4)
      .big<1>(packet.lane << 4 | (packet.is_global ? kGrhFollows : kBthFollows))
      .big<2>(packet.destination + 1);
  out.big<2>(wire::bytes(protocol, packet) / 4).big<2>(packet.source + 1);
  if (packet.is_global) out.append(encode_grh(protocol, packet));
  add_rdma(out, protocol, packet);
  out.little<4>(infiniband_icrc(bytes));
  out.little<2>(infiniband_vcrc(bytes));
  return bytes;
}

}  // namespace weft
