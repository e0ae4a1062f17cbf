#pragma once

#include <boost/container/small_vector.hpp>

#include "weft/nic/context/path.h"
#include "weft/nic/context/queue_pair_config.h"
#include "weft/nic/nic_parts.h"
#include "weft/nic/wqe/receive_queue.h"
#include "weft/nic/wqe/send_queue.h"
#include "weft/transport/arrival_report.h"
#include "weft/transport/expected_sequence.h"
#include "weft/transport/psn_tracker.h"

namespace weft {

inline constexpr std::uint64_t kNoSequence = ~std::uint64_t{0};

/// The reorder tracker's part of a queue pair.
struct ReorderState {
  /// An early packet that leaves work for when its turn comes.
  struct Waiting {
    PacketPtr held;          ///< in the reorder buffer
    std::uint32_t psns = 0;  ///< that it takes; 0 if nothing waits
  };

  /// Whether a packet has come ahead of the expected one.
  bool has_gap() const { return early_end > expected.next(); }

  PsnTracker tracker;
  // The rest follows the tracker's answers.
  ExpectedSequence expected;
  std::uint64_t early_end = 0;  ///< after the furthest early packet
  Fifo<Waiting> waiting;        ///< from the expected packet on
  ArrivalReport report;
  ReorderPool::Share pool;
  std::uint32_t early_packets = 0;
  std::uint32_t completions = 0;  ///< of receives that have arrived in order, and await their CQEs
  std::uint8_t latest_plane = 0;  ///< on which data last came, and so ACKs go
  bool gap_is_watched = false;

  // On an unreliable connection.
  std::optional<std::uint32_t> next_in_message;  ///< the PSN that continues the message
  std::uint32_t receives_used = 0;
};

/// The placement engine's part.
struct ResponderState {
  std::uint64_t placed = 0;        ///< every packet before this one is in memory
  Syndrome fault = Syndrome::Ack;  ///< the error that ended receiving, if any

  /// The first packet that cannot be placed, and why. That becomes the fault once all before it
  /// are in memory, so that no earlier message takes the blame.
  std::uint64_t unplaceable = kNoSequence;
  Syndrome coming_fault = Syndrome::Ack;
  bool blames_receive = false;
};

/// The context of one connection (QPC): what the NIC's blocks keep for every transport. The rest
/// is in the transport's own endpoint. Software holds it only as a handle.
class QueuePair final : public EndpointHost {
 public:
  QueuePair(NicParts& parts, const QueuePairConfig& settings, const Connection& ends,
            std::uint32_t number, RetryContext& retry, ReliableSender::Listener listener);

  unsigned planes() const override { return static_cast<unsigned>(paths.size()); }
  Plane plane(unsigned plane) const override;
  Backlog backlog() const override { return sends.backlog_from(sender.first_unsent()); }
  bool can_send() const override {
    return sender.may_send() && sends.has_packet(sender.next()) && sender.next() < unreadable;
  }
  void send_control(PacketPtr packet, unsigned lane, unsigned plane) const override;

  /// The most payload in one of its packets.
  std::uint32_t mtu() const;
  bool is_stateless() const { return parts_.traits.transport.is_stateless && !config.is_plain(); }
  bool has_failed() const { return responder.fault != Syndrome::Ack; }
  LinkPort& port(unsigned plane) const { return *parts_.ports[config.port + plane]; }

  /// The PSNs that a packet which has arrived takes. A read has one for each packet of its
  /// response.
  std::uint32_t psns_of(const Packet& packet) const {
    return packet.opcode == Opcode::Read && shares_psns ? packets_in(packet.read_bytes, mtu()) : 1;
  }
  bool is_acked_by_response(const Packet& packet) const {
    return wants_response(packet.opcode) && shares_psns;
  }
  bool has_unacked_responses() const { return config.carries_responses && shares_psns; }

  /// Sends a read or an atomic once more, past the scheduler, for the response from `psn` on.
  void repeat_request(const SendRequest& request, std::uint64_t first_psn, std::uint64_t psn) const;

  /// Of a packet that has arrived.
  unsigned plane_of(const Packet& packet) const { return packet.destination - connection.local; }

  /// Gives a received packet's space back to its port.
  void release(const Packet& packet) const {
    port(plane_of(packet)).release(packet.lane, packet.wire_bytes);
  }

  /// Acknowledges all that is in memory, and reports early packets.
  void send_ack(Syndrome syndrome, const Packet* cause = nullptr);

  /// Answers one packet, and acknowledges no other.
  void send_ack_alone(Syndrome syndrome, const Packet& cause);

  void complete(Completion completion) const {
    completion.context = config.context;
    config.completions->push(completion);
  }

  QueuePairConfig config;
  std::uint32_t index;       ///< among its NIC's
  bool shares_psns = false;  ///< responses have their requests' PSNs, and are not acknowledged
  std::unique_ptr<Endpoint> endpoint;

  SendQueue sends;
  boost::container::small_vector<Path, 1> paths;  ///< by plane
  std::uint64_t unreadable = kNoSequence;  ///< where a message starts that DMA could not read

  ReceiveQueue receives;
  ReorderState reorder;
  ResponderState responder;

 private:
  void fill_ack(Packet& ack, const Packet* cause) const;
  void send_ack(PacketPtr ack, unsigned plane, const Packet* cause) const;

  NicParts& parts_;
};

}  // namespace weft
