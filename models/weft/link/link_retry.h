#pragma once

#include <optional>

#include "weft/core/calendar.h"
#include "weft/core/fifo.h"
#include "weft/link/flow_control/flow_control.h"

namespace weft {

/// One end of link-level retry: go-back-N between the two ports of a cable.
class LinkRetry {
 public:
  LinkRetry(Calendar& calendar, const LinkConfig& config, FlowControlHost& host,
            FlowControl& flow_control);

  // Sending.
  bool has_room() const {
    return unacked_bytes_ < config_.buffer && unacked_.size() < LinkSignal::kModulus / 4;
  }
  void keep(Frame& frame);
  bool has_replay() const { return cursor_ < unacked_.size(); }
  void take_replay(Frame& frame);

  /// The peer's ACK or NACK, whose last byte arrives at `time`.
  void expect(const LinkSignal& signal, Time time);

  // Receiving. Whether a frame is accepted depends only on the frames before it.
  bool accepts(const Frame& frame, Time last_byte);
  std::optional<LinkSignal> take_answer() { return std::exchange(answer_, std::nullopt); }

  void add_counters(PortCounters& counters) const {
    counters.replayed = replayed_;
    counters.flushed = flushed_;
  }

 private:
  void on_timer();
  void on_signal(const LinkSignal& signal);
  void replay();
  void answer(LinkSignal::Kind kind, Time time);
  RetryMark mark_of(std::uint32_t index) const {
    return {(first_ + index) % LinkSignal::kModulus, false, restarts_ && index == 0};
  }

  LinkRetryConfig config_;
  Time replay_timeout_;
  FlowControlHost& host_;
  FlowControl& flow_control_;
  Timer timer_;

  Fifo<PacketPtr> unacked_;
  std::uint64_t unacked_bytes_ = 0;
  std::uint32_t first_ = 0;
  std::uint32_t cursor_ = 0;  // the next to replay
  bool restarts_ = false;
  std::uint32_t replays_without_progress_ = 0;
  Time deadline_ = kNever;
  TimedFifo<LinkSignal> peer_acks_;

  std::uint32_t expected_ = 0;
  bool nack_sent_ = false;
  TimedFifo<LinkSignal> own_acks_;
  std::optional<LinkSignal> answer_;

  std::uint64_t replayed_ = 0;
  std::uint64_t flushed_ = 0;
};

}  // namespace weft
