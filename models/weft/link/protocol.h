#pragma once

#include "weft/core/socket.h"
#include "weft/packet/packet.h"

/// The TLM-2.0 protocol of a link. A cable is two of these, one in each direction.
///
/// - A frame crosses in one call of nb_transport_fw, which returns TLM_COMPLETED. The backward path
///   is never used: credits and pauses are frames of the opposite direction.
/// - The annotated time is when the first byte reaches the receiver, so the sender adds the flight
///   time. The last byte follows `duration` later. On Ethernet, the gap and the preamble count as
///   a frame's first 20 bytes.
/// - Frames are sent in order and do not overlap.
/// - The receiver takes the packet out of the frame and owns it from then on. The frame itself is
///   valid only during the call.
/// - A frame that the link will corrupt is still delivered, marked as damaged. A module in a cable
///   loses a packet the same way, because the credits of one that vanished would never return.
/// - A receiver only enqueues. Simultaneous arrivals on several ports are ordered by its calendar,
///   never by the order of the calls.
namespace weft {

/// InfiniBand's flow-control packet. Both counts are running totals of blocks, modulo 4096.
struct CreditUpdate {
  std::uint8_t lane = 0;
  bool damaged = false;
  std::uint16_t blocks_sent = 0;  ///< FCTBS
  std::uint16_t limit = 0;        ///< FCCL
};

/// Ethernet's priority flow control frame, for one priority.
struct Pause {
  static constexpr std::uint32_t kQuantumBytes = 64;

  std::uint8_t lane = 0;
  bool damaged = false;
  std::uint16_t quanta = 0;  ///< XOFF, or 0 for XON

  /// The XOFF holds until the next frame without renewal, so that a deadlocked link has no events.
  bool standing = false;
};

/// A message of Ultra Ethernet's link layer, for credit-based flow control and link-level retry.
struct LinkSignal {
  enum class Kind : std::uint8_t { Freed, Consumed, Ack, Nack };
  static constexpr std::uint32_t kModulus = 1U << 20;

  Kind kind = Kind::Freed;
  std::uint8_t lane = 0;
  bool damaged = false;
  std::uint32_t count = 0;  ///< a running total of credits, or the next frame that is expected

  /// On the wire: a minimum-sized frame with its gap, or a control ordered set.
  std::uint32_t bytes() const { return kind == Kind::Consumed ? 84 : 8; }
};

/// A packet's preamble, on a link with retry.
struct RetryMark {
  std::uint32_t sequence = 0;
  bool is_replay = false;
  bool restarts = false;  ///< the sender has given up on all before it
};

struct Frame {
  Time duration{0};
  PacketPtr packet;      ///< with LinkPhase::Packet
  CreditUpdate credits;  ///< with LinkPhase::Credits
  Pause pause;           ///< with LinkPhase::Pause
  LinkSignal signal;     ///< with LinkPhase::Signal
  RetryMark retry;
};

enum class LinkPhase : std::uint8_t { Packet, Credits, Pause, Signal };

struct LinkProtocol {
  using tlm_payload_type = Frame;
  using tlm_phase_type = LinkPhase;
};

using LinkInitiatorSocket = tlm::tlm_initiator_socket<8, LinkProtocol>;
using LinkTargetSocket = tlm::tlm_target_socket<8, LinkProtocol>;

/// A base for a module that sends and receives frames. It implements nb_transport_fw.
class LinkEndpoint : public NonBlockingTarget<LinkProtocol>,
                     public NonBlockingInitiator<LinkProtocol> {
 public:
  tlm::tlm_sync_enum nb_transport_bw(Frame& /*frame*/, LinkPhase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) final {
    throw ProtocolError("a link has no backward path");
  }
};

}  // namespace weft
