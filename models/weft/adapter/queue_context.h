#pragma once

#include <vector>

#include "weft/adapter/cqe_ring.h"
#include "weft/adapter/responses/response_map.h"
#include "weft/adapter/shared_receive_queue.h"

namespace weft {

/// A queue pair as software sees it: two rings, a state, and the transport's connection.
///
/// Responses to reads and atomics use a second connection, so that no request can hold them up. On
/// the wire it is the same queue pair.
/// Datagrams leave on a connection for each service level, so that each has its lane, and so that
/// sending can fail while receiving goes on.
class QueueContext : public std::enable_shared_from_this<QueueContext> {
 public:
  using Completions = std::shared_ptr<CqeRing>;

  QueueContext(AdapterParts& parts, std::uint32_t handle, const weft_qp_command& setup,
               Completions send_cq, Completions receive_cq,
               std::shared_ptr<SharedReceiveQueue> srq);

  /// A new queue pair with the same handle, rings and completion queues.
  std::shared_ptr<QueueContext> renewed() const;

  std::uint32_t handle() const { return handle_; }
  weft_state state() const { return state_; }
  const QueuePair* connection() const { return requests_; }
  bool completes_into(const CqeRing& ring) const {
    return sends_.cq.get() == &ring || receives_.cq.get() == &ring;
  }

  // Commands and doorbells.
  void set_access(std::uint32_t access) { access_ = access; }
  weft_outcome connect(const weft_connection& connection);
  weft_outcome start(const weft_sending& sending);
  weft_outcome modify(const weft_modification& change);
  weft_outcome drain(bool raises_event);
  weft_outcome resume(const weft_sending& sending);
  void fail();
  void fail(weft_event cause);
  void close();

  /// A send doorbell has been written. It takes effect later, but no command may overtake it.
  void expect_sends(std::uint32_t count) {
    if (static_cast<std::int32_t>(count - sends_rung_) > 0) sends_rung_ = count;
  }
  void ring_sends(std::uint32_t count, std::span<const std::uint8_t> pushed);
  void ring_receives(std::uint32_t count);

  // The transport's calls.
  void locate(Locator place, bool writes, std::uint32_t bytes, Transfer& transfer);
  void place_grh(const Packet& datagram);
  Syndrome check(const Packet& packet);
  void on_notice(const Notice& notice);
  void on_fault(Syndrome fault);
  void on_transport_done(const Completion& done);

  // Its calls for responses that are not acknowledged, in responses/response_psns.cpp.
  void number_response(std::uint64_t sequence, Packet& packet);
  void replay_responses(std::uint32_t psn);
  bool accept_response(Packet& packet);
  void repeat_request();

 private:
  static constexpr std::uint64_t kResponseId = ~std::uint64_t{0};

  struct Ring : WqeRing {
    Completions cq;
    std::uint32_t begun = 0;  // handed to the transport
  };

  bool is(weft_kind kind) const { return (setup_.flags & kind) != 0; }
  Protocol protocol() const { return parts_.nic.traits().transport.protocol; }
  bool is_live() const { return state_ != WEFT_STATE_FAILED; }
  void soon(void (QueueContext::*work)());
  QueuePair* open(QueuePairConfig config);
  QueuePair* responses();
  weft_outcome begin_sending(const weft_sending& sending);
  void release(QueuePair*& pair);
  void disconnect();
  void report_last_wqe();
  void advance();
  void end_oldest(Ring& ring, weft_completion cqe, bool is_reported);
  void add_piece(const weft_segment& segment, std::uint32_t domain, std::uint32_t access,
                 Transfer& transfer);

  // In wqe_ring_fetch.cpp.
  bool note_posted(Ring& ring, std::uint32_t count);
  void fetch(Ring& ring);
  void take(Ring& ring, std::span<const std::uint8_t> entry, bool was_pushed = false);

  // In requester.cpp.
  void begin_sends();
  void end_sends();
  QueuePair* connection_for(const Wqe& wqe);
  void fail_sends();
  bool has_psns_for(Wqe& wqe);
  Syndrome check_response(const Packet& packet);
  bool has_response_mtu(const Packet& packet, Wqe& wqe);
  SendRequest for_transport(const Wqe& wqe, std::uint32_t index) const;
  void on_send_done(const Completion& done);
  void on_response(std::uint32_t index);
  void watch_responses(std::uint32_t timeouts = 0);

  // In responder.cpp.
  void begin_receives();
  void take_from_srq(const Packet& packet);
  void on_receive_done(const Completion& done);
  bool fits_mtu(const Packet& packet) const;
  Syndrome check_send(const Packet& packet);
  std::uint32_t reads_held() const;
  void on_response_done(Failure failure);
  void serve();
  void run_atomic();
  void respond(Opcode opcode, Locator from);
  void fail_once_served();

  AdapterParts& parts_;
  std::uint32_t handle_;
  weft_qp_command setup_;
  weft_state state_ = WEFT_STATE_CREATED;
  bool is_closed_ = false;
  std::uint32_t access_ = 0;
  std::uint32_t datagram_key_ = 0;
  Ring sends_;
  Ring receives_;  // with an SRQ, the WQEs taken from that
  std::shared_ptr<SharedReceiveQueue> srq_;
  QueuePair* requests_ = nullptr;
  QueuePair* responses_ = nullptr;            // made when first needed
  std::vector<QueuePair*> by_service_level_;  // likewise, for datagrams

  std::uint32_t max_reads_ = 0;
  ResponseMap awaited_;
  bool watches_responses_ = false;
  bool reports_drained_ = false;
  std::uint32_t first_psn_ = 0;
  std::uint32_t sends_rung_ = 0;
  std::uint32_t drain_end_ = 0;
  std::uint32_t sends_to_flush_ = 0;  // posted while sending had failed, and not yet fetched

  bool reports_established_ = false;
  std::uint32_t responder_reads_ = parts_.config.max_reads;
  Fifo<Notice> to_serve_;
  ResponseMap served_;  // the last, up to responder_reads_
  std::uint64_t replayed_from_ = 0;
  bool is_in_atomic_ = false;
  std::uint32_t responses_out_ = 0;
  bool is_failing_ = false;
  std::optional<weft_event> cause_;
};

}  // namespace weft
