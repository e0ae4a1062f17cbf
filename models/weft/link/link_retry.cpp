#include "weft/link/link_retry.h"

namespace weft {
namespace {

constexpr std::uint32_t kModulus = LinkSignal::kModulus;

}  // namespace

// The timeout covers a round trip in which both the frame and its ACK wait behind another frame.
LinkRetry::LinkRetry(Calendar& calendar, const LinkConfig& config, FlowControlHost& host,
                     FlowControl& flow_control)
    : config_(config.retry),
      replay_timeout_(4 * (config.latency + config.rate.time_for(Payload::kLargest)) +
                      config.retry.extra_delay),
      host_(host),
      flow_control_(flow_control),
      timer_(calendar, Phase::Timeout, [this] { on_timer(); }) {}

void LinkRetry::keep(Frame& frame) {
  frame.retry = mark_of(unacked_.size());
  unacked_.push(copy_packet(*frame.packet));
  unacked_bytes_ += frame.packet->wire_bytes;
  cursor_ = unacked_.size();
  if (deadline_ == kNever) timer_.no_later_than(deadline_ = timer_.now() + replay_timeout_);
}

void LinkRetry::take_replay(Frame& frame) {
  frame.retry = mark_of(cursor_);
  frame.retry.is_replay = true;
  frame.packet = copy_packet(*unacked_[cursor_++]);
  ++replayed_;
}

void LinkRetry::expect(const LinkSignal& signal, Time time) {
  if (signal.damaged) return;
  peer_acks_.push({time, signal});
  timer_.no_later_than(time);
}

void LinkRetry::on_timer() {
  const Time now = timer_.now();
  while (peer_acks_.is_due(now)) on_signal(peer_acks_.pop().item);
  if (deadline_ <= now) replay();
  while (own_acks_.is_due(now)) {
    // Answers are cumulative, but a NACK that has not gone yet must not be replaced by a repeat.
    const LinkSignal next = own_acks_.pop().item;
    if (!answer_ || answer_->count != next.count || next.kind == LinkSignal::Kind::Nack)
      answer_ = next;
  }
  timer_.no_later_than(std::min({deadline_, peer_acks_.next_time(), own_acks_.next_time()}));
  host_.on_frames_due();
}

void LinkRetry::on_signal(const LinkSignal& signal) {
  const std::uint32_t acknowledged = (signal.count - first_) % kModulus;
  if (acknowledged > unacked_.size()) return;  // it is about frames that were flushed
  for (std::uint32_t left = acknowledged; left > 0; --left)
    unacked_bytes_ -= unacked_.pop()->wire_bytes;
  if (acknowledged > 0) {
    first_ += acknowledged;
    cursor_ -= std::min(cursor_, acknowledged);
    restarts_ = false;
    replays_without_progress_ = 0;
    deadline_ = unacked_.empty() ? kNever : timer_.now() + replay_timeout_;
  }
  if (signal.kind == LinkSignal::Kind::Nack && !unacked_.empty()) replay();
}

void LinkRetry::replay() {
  cursor_ = 0;
  deadline_ = timer_.now() + replay_timeout_;
  if (++replays_without_progress_ <= config_.replays) return;
  flushed_ += unacked_.size();
  first_ += unacked_.size();
  unacked_ = {};
  unacked_bytes_ = 0;
  restarts_ = true;
  replays_without_progress_ = 0;
  deadline_ = kNever;
  flow_control_.on_flush();
}

bool LinkRetry::accepts(const Frame& frame, Time last_byte) {
  const std::uint32_t ahead = (frame.retry.sequence - expected_) % kModulus;
  const bool is_duplicate = ahead >= kModulus / 2;
  if (frame.packet->damaged || (!is_duplicate && ahead > 0 && !frame.retry.restarts)) {
    if (!std::exchange(nack_sent_, true)) answer(LinkSignal::Kind::Nack, last_byte);
    return false;
  }
  if (!is_duplicate) {
    expected_ = frame.retry.sequence + 1;
    nack_sent_ = false;
  }
  answer(LinkSignal::Kind::Ack, last_byte);
  return !is_duplicate;
}

void LinkRetry::answer(LinkSignal::Kind kind, Time time) {
  own_acks_.push({time, {.kind = kind, .count = expected_ % kModulus}});
  timer_.no_later_than(time);
}

}  // namespace weft
