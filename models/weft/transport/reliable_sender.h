#pragma once

#include <limits>
#include <string_view>

#include "weft/core/event_queue.h"
#include "weft/core/random.h"
#include "weft/packet/packet.h"
#include "weft/transport/retry_config.h"
#include "weft/transport/rto.h"
#include "weft/transport/scoreboard.h"

namespace weft {

class ReliableSender;

enum class Failure : std::uint8_t {
  None,
  RetriesExceeded,
  NotReadyRetriesExceeded,
  InvalidRequest,
  RemoteAccessError,
  RemoteOperationError,
  LocalAccessError,
  Flushed
};

std::string_view describe(Failure failure);

/// How long one connection keeps trying.
struct RetryLimits {
  Time timeout{0};
  std::uint32_t retries = 0;
  std::uint32_t not_ready_retries = 0;
  bool is_adaptive = false;
};

/// What the senders of one chip share.
struct RetryContext {
  RetryContext(Calendar& calendar, const RetryConfig& settings, Seed chip_seed);

  RetryConfig config;
  Seed seed;  ///< of the jitter
  EventQueue<ReliableSender*> deadlines;
  std::uint64_t first_transmissions = 0;
  std::uint64_t retransmissions = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t tail_probes = 0;
  std::uint64_t sequence_naks = 0;
  std::uint64_t trim_naks = 0;
  std::uint64_t not_ready_naks = 0;
  std::uint64_t retries_exceeded = 0;
};

/// What an acknowledgement or a deadline has told a sender.
struct AckEvent {
  const Packet* acknowledgement = nullptr;
  std::uint32_t delivered = 0;
  std::uint32_t lost = 0;
  bool timed_out = false;
  bool probes_tail = false;

  // With a scoreboard.
  std::uint64_t bytes_delivered = 0;
  std::uint64_t bytes_lost = 0;
  std::uint32_t bytes_trimmed = 0;
  std::optional<Time> round_trip;  ///< of the packet that drew the answer, less its service time
};

/// The sequence state of a reliable connection's sending side: cumulative ACKs, go-back-N or
/// selective retransmission, and a finite number of retries. It holds no data; its owner builds
/// packet next().
class ReliableSender {
 public:
  using Listener = std::function<void(const AckEvent&)>;

  ReliableSender(RetryContext& context, std::uint64_t first_sequence, Listener changed);
  ReliableSender(const ReliableSender&) = delete;
  ReliableSender& operator=(const ReliableSender&) = delete;

  /// Before the first packet; then only what is lost is sent again, unless a NAK asks for more.
  /// `round_trip` is that of the longest path, unloaded.
  void keep_scoreboard(unsigned planes, Time round_trip, Framing framing = Framing::SelfLocating);

  /// Before the first packet, and before keep_scoreboard().
  void start_at(std::uint64_t sequence) {
    next_ = acknowledged_ = never_sent_ = awaited_ = sequence;
  }

  const RetryLimits& limits() const { return limits_; }
  void set_limits(const RetryLimits& limits) { limits_ = limits; }

  /// Null unless it keeps one.
  const Scoreboard* board() const { return board_.get(); }

  std::uint64_t next() const { return is_repairing() ? board_->next_lost() : next_; }
  std::uint64_t first_unsent() const { return next_; }
  std::uint64_t never_sent() const { return never_sent_; }
  std::uint32_t resent() const { return resent_; }  ///< packets; it wraps
  std::uint64_t acknowledged() const { return acknowledged_; }
  std::uint32_t acknowledged_early() const { return board_ ? board_->delivered_early() : 0; }
  Failure failure() const { return failure_; }
  bool is_stopped() const { return stopped_; }
  bool may_send() const { return !stopped_ && (next_ - acknowledged_ < window_ || is_repairing()); }
  std::uint32_t in_flight(unsigned plane) const {
    return board_ ? board_->in_flight(plane) : static_cast<std::uint32_t>(next_ - acknowledged_);
  }

  /// Whether next() is a packet that this plane lost.
  bool was_lost_on(unsigned plane) const {
    return is_repairing() && board_->plane_of_next_lost() == plane;
  }

  /// Numbers an addressed packet as next(), and decides whether it asks for an ACK. `window` is the
  /// plane's. Only without a scoreboard may a packet take several PSNs.
  void stamp(Packet& packet, unsigned plane = 0,
             double window = std::numeric_limits<double>::infinity(), std::uint32_t psns = 1);

  /// A packet that asks for an ACK has left. Only then does the timer run, so waiting for the
  /// local port is never taken for a loss.
  void on_ack_requested(std::uint32_t psn);

  /// A datagram has left, which is all that its sender will ever know.
  void on_datagram_sent();

  void on_acknowledgement(const Packet& packet);

  /// Acknowledges all before `sequence` without an ACK. It counts as progress even if it is no
  /// news.
  void on_implicit_ack(std::uint64_t sequence);
  void fail(Failure failure);

  // For packets that nothing acknowledges, and that go again only when they are asked for.
  void lift_window() { window_ = ~0U; }
  void rewind_to(std::uint64_t sequence) { next_ = sequence; }

  /// Its next packets open the connection anew.
  void forget_peer() { has_heard_ = false; }

  /// Has its owner look again at whether it may send.
  void wake() { changed_({}); }

 private:
  friend struct RetryContext;

  bool is_repairing() const { return board_ && board_->has_lost(); }
  Time tail_probe_due() const;
  void on_trimmed(const Packet& nack);
  void take_selective(const Packet& packet, AckEvent& event);
  void tell(AckEvent event);
  RtoSchedule schedule() const {
    return RtoSchedule::of(limits_.timeout, context_.config.backs_off, limits_.is_adaptive);
  }
  Time timeout() const;
  void restart_slowly();
  void judge_restart(std::uint64_t acknowledged);
  void end_restart();
  void on_deadline();
  void on_timeout();
  void set_deadline(Time deadline);
  void arm();
  std::uint32_t advance(std::uint64_t sequence);
  void note_progress();
  std::uint32_t go_back();
  void wait_for_receiver(Time asked);

  RetryContext& context_;
  RetryLimits limits_;
  std::uint64_t next_;
  std::uint64_t acknowledged_;
  std::uint64_t never_sent_;  // the lowest sequence number that has not been sent
  std::uint64_t awaited_;     // one past the last packet that left asking for an ACK
  Time deadline_ = kNever;
  Time queued_for_ = kNever;  // an ACK moves the deadline without touching the queue
  std::uint32_t window_;
  std::uint32_t since_ack_request_ = 0;
  std::uint32_t timeouts_in_a_row_ = 0;
  std::uint32_t backoff_ = 0;  // the timeouts that the RTO has grown for
  std::uint32_t not_ready_in_a_row_ = 0;
  std::uint32_t trims_in_a_row_ = 0;
  bool stopped_ = false;  // failed, or waiting for the receiver
  Failure failure_ = Failure::None;
  std::unique_ptr<Scoreboard> board_;  // absent with go-back-N

  /// From an adaptive timeout until ACKs have shown whether anything was lost.
  struct Restart {
    std::uint64_t next = 0;  // at the timeout, like the next
    std::uint64_t awaited = 0;
    bool has_jumped = false;
  };
  std::optional<Restart> restart_;

  Time quiet_since_{0};
  std::uint32_t tail_probes_ = 0;
  std::uint32_t resent_ = 0;
  bool has_heard_ = false;
  std::uint8_t planes_ = 1;
  double last_window_ = 0;
  std::uint64_t recovered_at_ = 0;  // when all before it is acknowledged, reordering counts again
  std::uint64_t told_delivered_ = 0;
  std::uint64_t told_lost_ = 0;
  Listener changed_;
};

}  // namespace weft
