#include "weft/packet/encoding.h"

#include "weft/packet/checksums.h"

namespace weft {
namespace {

enum PdsType : unsigned {
  kRud = 2,
  kRod = 3,
  kRudi = 4,
  kRudiResponse = 5,
  kUud = 6,
  kAck = 7,
  kAckCc = 8,
  kAckCcx = 9,
  kNack = 10,
  kControl = 11,
  kRudCc = 13,
  kRodCc = 14
};
enum NextHeader : unsigned { kNothing = 0, kStandardRequest = 3, kResponse = 4 };
enum Flag : unsigned {
  kSyn = 0x04,
  kAckRequest = 0x08,
  kRudiNack = 0x08,
  kResent = 0x10,
  kMarked = 0x20
};

void add_prologue(ByteWriter& out, unsigned type, unsigned next, unsigned flags) {
  out.big<2>(type << 11 | next << 7 | flags);
}

// The answer to a close or to a probe is written as a no-op.
unsigned control_type(Opcode opcode) {
  switch (opcode) {
    case Opcode::Close:
      return 4;
    case Opcode::Probe:
      return 6;
    case Opcode::Credit:
      return 7;
    case Opcode::CreditRequest:
      return 8;
    default:
      return 0;
  }
}

unsigned context_of(const Packet& packet) { return 1 + packet.queue_pair % 0xffff; }
void add_contexts(ByteWriter& out, const Packet& packet) {
  out.big<2>(context_of(packet)).big<2>(context_of(packet));
}

void add_pds_request(ByteWriter& out, const Packet& packet) {
  const unsigned resent = packet.resent ? kResent : 0U;
  if (is_unanswered(packet.framing)) {
    add_prologue(out, kUud, kStandardRequest, 0);
    out.zeros(2);
  } else if (packet.framing == Framing::Idempotent) {
    add_prologue(out, kRudi, kStandardRequest, resent);
    out.zeros(2).big<4>(packet.psn);
  } else {
    const bool is_ordered = packet.framing != Framing::SelfLocating;
    const unsigned type =
        packet.has_credit ? (is_ordered ? kRodCc : kRudCc) : (is_ordered ? kRod : kRud);
    add_prologue(out, type, kStandardRequest,
                 resent | (packet.ack_request ? kAckRequest : 0U) | (packet.opens ? kSyn : 0U));
    // Until the target's context is known, its place has the offset from the first PSN.
    out.zeros(2)
        .big<4>(packet.psn)
        .big<2>(context_of(packet))
        .big<2>(packet.opens ? packet.psn & 0xfff : context_of(packet));
    if (packet.has_credit) out.zeros(1).big<3>(packet.credit);
  }
}

void add_semantics(ByteWriter& out, const Packet& packet) {
  constexpr unsigned kWrite = 0x01, kRead = 0x02, kFetchingAtomic = 0x04, kSend = 0x05,
                     kDeferrableSend = 0x08, kHasData = 0x04, kEnd = 0x02, kStart = 0x01;
  const bool reduces = packet.framing == Framing::Aggregation;
  const bool has_data = (packet.opcode == Opcode::WriteWithImmediate || packet.sends_immediate) &&
                        packet.starts_message();
  out.big<1>(reduces                         ? kDeferrableSend
             : packet.opcode == Opcode::Send ? kSend
             : packet.opcode == Opcode::Read ? kRead
             : is_atomic(packet.opcode)      ? kFetchingAtomic
                                             : kWrite);
  out.big<1>((has_data ? kHasData : 0) | (packet.ends_message() ? kEnd : 0) |
             (packet.starts_message() ? kStart : 0));
  out.big<2>(packet.receive_index).zeros(8).big<8>(packet.remote_address).big<4>(packet.source);
  if (reduces) {
    out.zeros(2).big<4>(std::uint64_t{packet.queue_pair} << 12 | (packet.psn & 0xfff));
    out.big<1>(static_cast<unsigned>(packet.reduction.type))
        .big<1>(static_cast<unsigned>(packet.reduction.op));
  } else {
    out.big<8>(packet.remote_key);
  }
  if (packet.starts_message()) {
    out.big<8>(packet.immediate);
  } else {
    out.big<4>(packet.payload_bytes + packet.withheld_bytes).big<4>(packet.offset);
  }
  out.big<4>(packet.message_bytes);
  if (is_atomic(packet.opcode)) out.big<1>(packet.opcode == Opcode::CompareSwap ? 1 : 0).zeros(3);
}

void add_nack(ByteWriter& out, const Packet& packet, unsigned flags) {
  const Syndrome syndrome = packet.syndrome;
  const unsigned code = syndrome == Syndrome::Trimmed            ? 0x01
                        : syndrome == Syndrome::TrimmedAtLastHop ? 0x02
                        : syndrome == Syndrome::SequenceError    ? 0x0d
                                                                 : 0x0a;
  add_prologue(out, kNack, kNothing,
               flags | (packet.framing == Framing::Idempotent ? kRudiNack : 0U));
  out.big<1>(code).zeros(1).big<4>(packet.psn);
  add_contexts(out, packet);
  out.zeros(4);
}

void add_acknowledgement(ByteWriter& out, const Packet& packet) {
  const unsigned flags = (packet.marks > 0 ? kMarked : 0U) | (packet.resent ? kResent : 0U);
  if (wire::is_nack(packet.syndrome)) return add_nack(out, packet, flags);
  const unsigned next = wire::has_ses_response(packet) ? kResponse : kNothing;
  const std::uint32_t length = wire::pds_bytes(packet);
  const std::uint32_t cumulative = packet.psn - 1;
  if (packet.framing == Framing::Idempotent) {
    add_prologue(out, kRudiResponse, next, flags);
    out.zeros(2).big<4>(packet.psn);
  } else {
    add_prologue(out, length == 12 ? kAck : length == 32 ? kAckCc : kAckCcx, next, flags);
    out.big<2>(packet.has_answered ? packet.answered.psn - cumulative : 0).big<4>(cumulative);
    add_contexts(out, packet);
  }
  if (length >= 32) {
    out.zeros(1)
        .big<1>(8)
        .big<2>(packet.selective != 0 ? packet.selective_psn - cumulative : 0)
        .big<8>(packet.selective);
    out.big<2>(packet.service_time)
        .zeros(1)
        .big<3>(packet.has_answered ? packet.answered.received : 0)
        .big<2>(packet.out_of_order);
  }
  if (length == 40) add_tag(out.zeros(8 + 2 - wire::tag_bytes(packet.tag)), packet);
  if (next == kResponse)
    out.zeros(1)
        .big<1>(packet.syndrome == Syndrome::Ack ? 1 : 2)
        .zeros(wire::kSesResponseBytes - 2);
}

}  // namespace

void add_tag(ByteWriter& out, const Packet& packet) {
  const std::uint64_t type = static_cast<unsigned>(packet.tag_signal);
  const std::uint64_t frozen = packet.is_trimmed() ? 1 : 0;
  if (packet.tag == Tag::Compact) {
    out.big<2>(type << 13 | packet.csig.signal << 7 | packet.csig.locator << 1 | frozen);
  } else {
    out.big<2>(packet.csig.locator << 1 | frozen).big<4>(type << 28 | packet.csig.signal << 8);
  }
}

Bytes encode_uet(const Packet& packet) {
  Bytes bytes;
  ByteWriter out(bytes);
  if (carries_data(packet.opcode)) {
    add_pds_request(out, packet);
    add_semantics(out, packet);
    out.payload(packet);
  } else if (packet.opcode == Opcode::Acknowledge) {
    add_acknowledgement(out, packet);
  } else {
    add_prologue(out, kControl, control_type(packet.opcode), packet.resent ? kResent : 0U);
    add_contexts(out.zeros(6), packet);
    out.big<4>(packet.credit);
  }
  if (!packet.is_trimmed()) out.little<4>(uet_crc(bytes));
  return bytes;
}

}  // namespace weft
