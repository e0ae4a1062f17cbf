#pragma once

#include <boost/intrusive/slist_hook.hpp>
#include <memory>
#include <utility>

#include "weft/core/units.h"
#include "weft/packet/payload.h"
#include "weft/packet/reduction.h"

namespace weft {

/// Names a NIC port or a switch's aggregation node, as a LID does.
using Address = std::uint32_t;

enum class Opcode : std::uint8_t {
  Send,
  Write,
  WriteWithImmediate,
  ReadResponse,
  AtomicResponse,
  Read,
  FetchAdd,
  CompareSwap,
  Acknowledge,
  Notification,  ///< of congestion: a CNP
  Probe,
  ProbeReply,
  Credit,  ///< from a receiver, in Ultra Ethernet's RCCC
  CreditRequest,
  Quality,  ///< of a switch's paths, for its neighbours' load balancing
  Cells,    ///< a group of cells in a scheduled fabric, other than a packet's last group
  CellRequest,
  CellCredit,
  Close,  ///< of a packet delivery context, and its answer
  Closed
};

/// Whether it is part of a message, and so has a place in its connection's sequence.
constexpr bool carries_data(Opcode opcode) { return opcode < Opcode::Acknowledge; }
constexpr bool is_write(Opcode opcode) {
  return opcode == Opcode::Write || opcode == Opcode::WriteWithImmediate;
}
constexpr bool is_response(Opcode opcode) {
  return opcode == Opcode::ReadResponse || opcode == Opcode::AtomicResponse;
}
constexpr bool is_atomic(Opcode opcode) {
  return opcode == Opcode::FetchAdd || opcode == Opcode::CompareSwap;
}
constexpr bool wants_response(Opcode opcode) { return opcode == Opcode::Read || is_atomic(opcode); }

/// Rides in an atomic request's payload block, though it counts as header.
struct AtomicOperands {
  std::uint64_t operand = 0;  ///< to add, or to swap in
  std::uint64_t compare = 0;
};

/// IP's ECN field. On InfiniBand, Marked is the FECN bit.
enum class Ecn : std::uint8_t { NotCapable, Capable, Marked };

/// Which optional headers a connection's packets have.
enum class Framing : std::uint8_t {
  Standard,      ///< only a message's first packet says where it goes
  SelfLocating,  ///< every packet does, for direct data placement
  Aggregation,   ///< in order, with the reduction in every packet
  Idempotent,    ///< Ultra Ethernet's RUDI: each packet is answered alone
  Datagram,      ///< its UUD, or a send on a UD queue pair: no packet is answered
  Unreliable,    ///< on a UC queue pair: as Standard, but no packet is answered
};

constexpr bool is_unanswered(Framing framing) { return framing >= Framing::Datagram; }

/// The queue pairs that share one transfer differ only in the low bits of their numbers.
inline constexpr std::uint32_t kMaxStripes = 64;

/// What an acknowledgement says. Each kind acknowledges everything before its `psn`.
enum class Syndrome : std::uint8_t {
  Ack,
  SequenceError,
  ReceiverNotReady,
  InvalidRequest,
  RemoteAccessError,
  RemoteOperationError,
  Trimmed,  ///< these two name one packet, and acknowledge nothing
  TrimmedAtLastHop
};

enum class Trim : std::uint8_t { Never, Allowed, Done, DoneAtLastHop };

/// The size of a CSIG tag, and what switches compare in it.
enum class Tag : std::uint8_t { None, Compact, Wide };
enum class TagSignal : std::uint8_t { Bandwidth, Share, Delay, Queue };

/// On a probe, and copied into its reply. Both are in nanoseconds.
struct ProbeFields {
  std::uint32_t queue_delay;  ///< of the deepest queue that it has left
  std::uint32_t timestamp;
};

/// On data, and echoed in its ACK.
struct TagFields {
  std::uint32_t signal;
  std::uint32_t locator;
};

/// Between the leaves of a scheduled fabric.
struct CellFields {
  std::uint32_t sequence;  ///< or a running total of credits
  std::uint16_t groups;    ///< that the packet was cut into
  std::uint8_t lane;       ///< that it has outside the fabric
};

/// The packet that an acknowledgement answers.
struct Answered {
  std::uint32_t psn;
  std::uint32_t received;  ///< by its receiver so far, in units of 256 bytes
};

struct StreamRange {
  std::uint32_t start;
  std::uint32_t end;
};

/// Headers as fields, not bytes. A packet points at nothing in any domain.
struct alignas(64) Packet : boost::intrusive::slist_base_hook<
                                boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  static constexpr std::uint32_t kNoHolder = ~0U;

  // Valid within one chip, and rewritten by the next.
  Time first_byte{0};
  Time last_byte{0};
  std::uint32_t holder = kNoHolder;  ///< the chip's note of whom to tell when the packet has left

  Address destination = 0;
  std::uint16_t wire_bytes = 0;  ///< as stored: without Ethernet's preamble and gap
  std::uint8_t lane = 0;         ///< virtual lane, or Ethernet priority
  bool damaged : 1 = false;
  bool may_reorder : 1 = false;  ///< switches may route it adaptively
  bool ack_request : 1 = false;
  bool resent : 1 = false;  ///< on an ACK: the packet that it answers was resent
  bool opens : 1 = false;   ///< SYN: its sender has heard nothing from the receiver yet
  bool has_credit : 1 = false;
  bool has_answered : 1 = false;
  bool sends_immediate : 1 = false;
  bool solicits : 1 = false;
  bool is_global : 1 = false;  ///< on InfiniBand: it has a GRH
  Trim trim : 2 = Trim::Never;
  Tag tag : 2 = Tag::None;
  TagSignal tag_signal : 2 = TagSignal::Bandwidth;
  std::uint8_t hops = 0;  ///< switches that it has entered
  Opcode opcode = Opcode::Write;
  Syndrome syndrome = Syndrome::Ack;
  std::uint32_t psn = 0;  ///< 24 bits

  Address source = 0;
  std::uint32_t queue_pair = 0;  ///< names the connection among those between the two addresses
  std::uint16_t entropy = 0;     ///< the UDP or TCP source port
  Ecn ecn = Ecn::NotCapable;
  Framing framing = Framing::Standard;

  union {
    TagFields csig{};
    CellFields cell;
  };

  std::uint32_t payload_bytes = 0;
  std::uint32_t message_bytes = 0;
  std::uint32_t offset = 0;  ///< of this packet's payload in its message
  union {
    std::uint32_t receive_index = 0;  ///< counts the messages that consume a receive request
    std::uint32_t request_index;      ///< of a read or an atomic; echoed as the response's key
  };
  union {
    std::uint32_t immediate = 0;
    std::uint32_t read_bytes;
    std::uint32_t retry_after_ns;  ///< on a receiver-not-ready NAK; 0 leaves it to the sender
  };
  union {
    std::uint32_t stream_offset = 0;  ///< TCP's sequence or acknowledgement number
    std::uint32_t credit;             ///< wanted or given so far, in units of 256 bytes
  };

  // On the edges of an aggregation tree.
  Reduction reduction;
  std::uint16_t withheld_bytes = 0;  ///< of the message, that this header stands for
  union {
    std::uint32_t result_rank = AggregationRequest::kEveryRank;
    std::uint32_t remote_key;  ///< outside trees: the R_Key, or the Q_Key of a datagram
  };

  // On an acknowledgement.
  std::uint32_t selective_psn : 24 = 0;
  std::uint32_t marks : 8 = 0;     ///< congestion marks since the last one
  std::uint16_t service_time = 0;  ///< since the answered packet arrived, in units of 128 ns
  std::uint16_t out_of_order = 0;  ///< packets that are ahead of a gap
  std::uint64_t selective = 0;     ///< bit n: packet selective_psn + n has arrived

  union {
    std::uint64_t remote_address = 0;  ///< of the message; on a datagram, its source queue pair
    StreamRange selective_bytes;       ///< the newest SACK block, on a TCP acknowledgement
    Answered answered;
    ProbeFields probe;
  };
  Payload payload;

  bool is_trimmed() const { return trim >= Trim::Done; }
  bool starts_message() const { return offset == 0; }
  bool ends_message() const { return offset + payload_bytes + withheld_bytes == message_bytes; }

  bool has_immediate() const {
    return (opcode == Opcode::WriteWithImmediate || sends_immediate) && ends_message();
  }
  bool is_datagram_send() const { return opcode == Opcode::Send && framing == Framing::Datagram; }

  void set_operands(const AtomicOperands& operands);
  AtomicOperands operands() const;

  /// Leaves a header that stands for the payload.
  void withhold_payload() {
    withheld_bytes += static_cast<std::uint16_t>(std::exchange(payload_bytes, 0));
    payload = {};
  }
};

static_assert(sizeof(Packet) == 128, "two cache lines, of which a switch reads the first");

inline void prefetch_packet(const void* packet) {
  __builtin_prefetch(packet);
  __builtin_prefetch(static_cast<const char*>(packet) + sizeof(Packet) / 2);
}

struct RecyclePacket {
  void operator()(Packet* packet) const;
};

/// Whoever holds this owns the packet.
using PacketPtr = std::unique_ptr<Packet, RecyclePacket>;

PacketPtr make_packet();
PacketPtr copy_packet(const Packet& packet);

/// Packets made and not yet recycled, in this process.
std::uint64_t packets_outstanding();

}  // namespace weft
