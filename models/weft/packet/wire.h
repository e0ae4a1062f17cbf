#pragma once

#include <algorithm>
#include <string_view>

#include "weft/packet/packet.h"

/// What headers cost on the wire.
namespace weft {

enum class Protocol : std::uint8_t {
  InfiniBand,
  Roce,
  Tcp,
  Uet,         ///< Ultra Ethernet's transport, on UDP and IPv4
  UnifiedUet,  ///< the same behind the Unified Forwarding Header, without IP
  Cells,       ///< inside a scheduled fabric
  SecureUet,   ///< Ultra Ethernet with its security sublayer (TSS)
  SourcedUet,  ///< the same, with a source id from which keys are derived
  ScaleUp      ///< between the GPUs of a server, whose endpoints size their own frames
};

constexpr bool is_ethernet(Protocol protocol) { return protocol != Protocol::InfiniBand; }
constexpr bool is_uet(Protocol protocol) {
  return protocol == Protocol::Uet || protocol == Protocol::UnifiedUet ||
         protocol == Protocol::SecureUet || protocol == Protocol::SourcedUet;
}

namespace wire {

inline constexpr std::uint32_t kInfiniBandBytes = 8 + 12 + 4 + 2;  // LRH, BTH, ICRC, VCRC
inline constexpr std::uint32_t kFcsBytes = 4;
inline constexpr std::uint32_t kEthernetIpBytes = 14 + 20 + kFcsBytes;
inline constexpr std::uint32_t kRoceBytes = kEthernetIpBytes + 8 + 12 + 4;  // UDP, BTH, ICRC
inline constexpr std::uint32_t kTcpBytes = kEthernetIpBytes + 20 + 12;      // with timestamps
inline constexpr std::uint32_t kMinFrameBytes = 64;
inline constexpr std::uint32_t kEthernetGap = 20;
inline constexpr std::uint32_t kRethBytes = 16;
inline constexpr std::uint32_t kImmediateBytes = 4;
inline constexpr std::uint32_t kAethBytes = 4;
inline constexpr std::uint32_t kDethBytes = 8;
inline constexpr std::uint32_t kGrhBytes = 40;
inline constexpr std::uint32_t kAtomicEthBytes = 28;
inline constexpr std::uint32_t kNotificationBytes = 16;
inline constexpr std::uint32_t kCreditUpdateBytes = 6;
inline constexpr std::uint32_t kSelectiveBytes = 12;  // a bitmap and its PSN, or a TCP SACK option

inline constexpr std::uint32_t kIpBytes = 20;
inline constexpr std::uint32_t kUetBytes = kEthernetIpBytes + 8 + 4;  // UDP, CRC
inline constexpr std::uint32_t kSesRequestBytes = 44;
inline constexpr std::uint32_t kSesResponseBytes = 12;
inline constexpr std::uint32_t kSesAtomicBytes = 4 + 16;  // the operation, and its operands
inline constexpr std::uint32_t kTssBytes = 12;
inline constexpr std::uint32_t kTssSourceBytes = 4;
inline constexpr std::uint32_t kTssTagBytes = 16;  // in place of the CRC
inline constexpr std::uint32_t kCreditUnit = 256;

// Vendors do not publish these.
inline constexpr std::uint32_t kSendOffsetBytes = 8;
inline constexpr std::uint32_t kAggregationBytes = 8;
inline constexpr std::uint32_t kProbeBytes = 8;
inline constexpr std::uint32_t kStreamHeaderBytes = 16;  // opens each message in a TCP stream

/// What a protocol's frames cost, and what their headers offer.
struct Format {
  std::string_view network;  ///< as the presets of switches name it
  std::string_view title = "Ethernet";
  std::uint32_t base_bytes = 0;
  std::uint32_t gap = kEthernetGap;  ///< the preamble, and the gap between frames
  std::uint32_t min_frame_bytes = kMinFrameBytes;
  std::uint32_t address_bits = 32;
  bool has_mac_addresses = true;
  bool has_priorities = true;  ///< eight of them, and not a number of virtual lanes
  bool has_entropy = true;     ///< for ECMP to hash
  bool has_queue_pair = false;
  bool has_trim_nack = false;  ///< so a receiver can ask again for a trimmed packet
  bool has_link_retry = true;
  bool has_subnet_manager = false;  ///< that works out its routes, in place of a routing protocol
  bool is_cells = false;
  std::uint32_t security_header = 0;
  bool signals_in_headers = false;  ///< so credits and link ACKs take no time of their own
};

/// By protocol.
inline constexpr Format kFormats[] = {
    {.network = "infiniband",
     .title = "InfiniBand",
     .base_bytes = kInfiniBandBytes,
     .gap = 0,
     .min_frame_bytes = 0,
     .has_mac_addresses = false,
     .has_priorities = false,
     .has_entropy = false,
     .has_queue_pair = true,
     .has_link_retry = false,
     .has_subnet_manager = true},
    {.network = "ethernet", .base_bytes = kRoceBytes, .has_queue_pair = true},
    {.network = "ethernet", .base_bytes = kTcpBytes},
    {.network = "ethernet", .base_bytes = kUetBytes, .has_trim_nack = true},
    {.network = "ethernet",
     .base_bytes = kUetBytes - kIpBytes,
     .address_bits = 16,
     .has_trim_nack = true},
    {.network = "cells", .gap = 0, .is_cells = true},
    {.network = "ethernet",
     .base_bytes = kUetBytes - 4 + kTssBytes + kTssTagBytes,
     .has_trim_nack = true,
     .security_header = kTssBytes},
    {.network = "ethernet",
     .base_bytes = kUetBytes - 4 + kTssBytes + kTssSourceBytes + kTssTagBytes,
     .has_trim_nack = true,
     .security_header = kTssBytes + kTssSourceBytes},
    {.network = "ethernet", .gap = 0, .min_frame_bytes = 0, .signals_in_headers = true}};

constexpr const Format& format(Protocol protocol) {
  return kFormats[static_cast<std::size_t>(protocol)];
}
constexpr std::uint32_t gap(Protocol protocol) { return format(protocol).gap; }
constexpr std::uint32_t base_bytes(Protocol protocol) { return format(protocol).base_bytes; }

constexpr std::uint32_t padded(std::uint32_t payload_bytes) { return (payload_bytes + 3) & ~3U; }
constexpr std::uint32_t tag_bytes(Tag tag) { return 4 * static_cast<std::uint32_t>(tag); }

constexpr std::uint32_t largest_packet(Protocol protocol, std::uint32_t mtu) {
  if (is_uet(protocol))
    return base_bytes(protocol) + tag_bytes(Tag::Wide) + 16 + kSesRequestBytes + mtu;
  return base_bytes(protocol) + kRethBytes + kImmediateBytes + padded(mtu);
}

/// Ultra Ethernet answers an error in the message itself with an ACK and a response.
constexpr bool is_nack(Syndrome syndrome) {
  return syndrome == Syndrome::SequenceError || syndrome == Syndrome::ReceiverNotReady ||
         syndrome >= Syndrome::Trimmed;
}

/// The packet delivery sublayer's header.
inline std::uint32_t pds_bytes(const Packet& packet) {
  const bool is_answer = packet.opcode == Opcode::Acknowledge;
  if (is_answer ? is_nack(packet.syndrome) : !carries_data(packet.opcode)) return 16;
  if (packet.framing == Framing::Idempotent) return 8;
  if (is_unanswered(packet.framing)) return 4;
  if (!is_answer) return packet.has_credit ? 16 : 12;
  if (packet.framing == Framing::Aggregation) return 12;
  return packet.tag == Tag::None ? 32 : 40;
}

inline bool has_ses_response(const Packet& packet) {
  return packet.opcode == Opcode::Acknowledge && !is_nack(packet.syndrome) &&
         (packet.framing == Framing::Idempotent || packet.syndrome != Syndrome::Ack);
}

/// What follows UDP's header, up to the CRC.
inline std::uint32_t uet_bytes(const Packet& packet) {
  if (carries_data(packet.opcode))
    return pds_bytes(packet) + kSesRequestBytes + packet.payload_bytes +
           (is_atomic(packet.opcode) ? kSesAtomicBytes : 0);
  return pds_bytes(packet) + (has_ses_response(packet) ? kSesResponseBytes : 0);
}

/// The bytes of a TCP stream that a data packet carries.
inline std::uint32_t stream_bytes(const Packet& packet) {
  return packet.payload_bytes + (packet.starts_message() ? kStreamHeaderBytes : 0);
}

/// What follows the BTH, up to the ICRC.
inline std::uint32_t rdma_bytes(const Packet& packet) {
  if (!carries_data(packet.opcode)) {
    if (packet.opcode == Opcode::Notification) return kNotificationBytes;
    if (packet.opcode != Opcode::Acknowledge) return kProbeBytes;
    return kAethBytes + (packet.selective != 0 ? kSelectiveBytes : 0);
  }
  std::uint32_t bytes =
      padded(packet.payload_bytes) + (packet.has_immediate() ? kImmediateBytes : 0);
  const bool locates_itself = packet.framing == Framing::SelfLocating;
  if (is_write(packet.opcode))
    return bytes + (locates_itself || packet.starts_message() ? kRethBytes : 0);
  if (wants_response(packet.opcode)) return is_atomic(packet.opcode) ? kAtomicEthBytes : kRethBytes;
  if (is_response(packet.opcode) && (packet.starts_message() || packet.ends_message()))
    bytes += kAethBytes;
  if (packet.framing == Framing::Aggregation) return bytes + kAggregationBytes;
  if (packet.framing == Framing::Datagram) return bytes + kDethBytes;
  return bytes + (locates_itself && packet.opcode != Opcode::AtomicResponse ? kSendOffsetBytes : 0);
}

inline std::uint16_t bytes(Protocol protocol, const Packet& packet) {
  std::uint32_t total = base_bytes(protocol);
  if (is_uet(protocol)) {
    total += uet_bytes(packet) + (carries_data(packet.opcode) ? tag_bytes(packet.tag) : 0);
  } else if (protocol != Protocol::Tcp) {
    total += rdma_bytes(packet) + (packet.is_global ? kGrhBytes : 0);
  } else if (carries_data(packet.opcode)) {
    total += stream_bytes(packet);
  } else if (packet.selective != 0) {
    total += kSelectiveBytes;
  }
  return static_cast<std::uint16_t>(std::max(total, format(protocol).min_frame_bytes));
}

}  // namespace wire
}  // namespace weft
