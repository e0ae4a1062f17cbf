#include "weft/transport/reliable_sender.h"

#include "weft/core/error.h"
#include "weft/transport/sequence.h"

namespace weft {

std::string_view describe(Failure failure) {
  constexpr std::string_view kTexts[] = {
      "no failure",
      "no acknowledgement came, and the retries ran out (nic.retries)",
      "the receiver never posted a receive request",
      "the message is longer than the receive request",
      "the receiver could not write its memory",
      "the receiver could not use its receive request",
      "the sender could not read its memory",
      "an earlier message on its connection failed"};
  return kTexts[static_cast<std::size_t>(failure)];
}

RetryContext::RetryContext(Calendar& calendar, const RetryConfig& settings, Seed chip_seed)
    : config(settings),
      seed(chip_seed / "retry jitter"),
      deadlines(calendar, Phase::Timeout, [](ReliableSender* sender) { sender->on_deadline(); }) {
  if (config.window == 0 || config.window > RetryConfig::kMaxWindow || config.ack_interval == 0)
    throw ConfigError("a window is 1 to 4,194,304 packets, and an ACK interval at least 1");
}

ReliableSender::ReliableSender(RetryContext& context, std::uint64_t first_sequence,
                               Listener changed)
    : context_(context),
      limits_{context.config.timeout, context.config.retries, context.config.not_ready_retries,
              context.config.is_adaptive},
      next_(first_sequence),
      acknowledged_(first_sequence),
      never_sent_(first_sequence),
      awaited_(first_sequence),
      window_(context.config.window),
      changed_(std::move(changed)) {}

void ReliableSender::keep_scoreboard(unsigned planes, Time round_trip, Framing framing) {
  planes_ = static_cast<std::uint8_t>(planes);
  board_ = std::make_unique<Scoreboard>(next_, planes, context_.config.reorder_time, round_trip);
  if (framing == Framing::Idempotent) board_->expire_after(context_.config.timeout);
}

void ReliableSender::stamp(Packet& packet, unsigned plane, double window, std::uint32_t psns) {
  const std::uint64_t sequence = next();
  const bool resent = sequence < never_sent_;
  ++(resent ? context_.retransmissions : context_.first_transmissions);
  if (resent) ++resent_;
  if (board_) board_->on_sent(sequence, packet, plane, context_.deadlines.now());
  if (sequence == next_) next_ += psns;
  never_sent_ = std::max(never_sent_, next_);
  packet.psn = wire_psn(sequence);
  packet.resent = resent;
  packet.opens = !has_heard_;
  last_window_ = window * planes_;

  ++since_ack_request_;
  const bool is_due =
      since_ack_request_ >= context_.config.ack_interval || 4.0 * since_ack_request_ >= window;
  const bool closes_window = !may_send() || in_flight(plane) >= window;
  const bool repairs = resent && (board_ || sequence == acknowledged_);
  packet.ack_request = is_due || closes_window || repairs || packet.ends_message() ||
                       packet.framing == Framing::Idempotent;
  if (packet.ack_request) since_ack_request_ = 0;
}

void ReliableSender::on_ack_requested(std::uint32_t psn) {
  const std::int32_t distance = psn_distance(acknowledged_, psn);
  if (distance < 0 || stopped_) return;
  awaited_ = std::max(awaited_, acknowledged_ + distance + 1);
  quiet_since_ = context_.deadlines.now();
  if (deadline_ == kNever) set_deadline(quiet_since_ + timeout());
}

void ReliableSender::on_datagram_sent() {
  advance(acknowledged_ + 1);
  changed_({});
}

void ReliableSender::on_implicit_ack(std::uint64_t sequence) {
  if (failure_ != Failure::None || sequence > never_sent_) return;
  if (sequence <= acknowledged_) return note_progress();
  if (restart_) judge_restart(sequence);
  const std::uint32_t delivered = advance(sequence);
  note_progress();
  tell({.delivered = delivered});
}

void ReliableSender::on_acknowledgement(const Packet& packet) {
  if (failure_ != Failure::None) return;
  has_heard_ = true;
  if (packet.syndrome >= Syndrome::Trimmed) return on_trimmed(packet);
  const Time now = context_.deadlines.now();
  AckEvent event{&packet};
  if (packet.has_answered && board_) {
    const auto sent = board_->sent_at(
        acknowledged_ + psn_distance(acknowledged_, packet.answered.psn), packet.resent);
    if (sent) event.round_trip = now - *sent - packet.service_time * 128_ns;
  }
  std::int32_t distance = psn_distance(acknowledged_, packet.psn);
  if (packet.framing == Framing::Idempotent) {
    if (packet.syndrome == Syndrome::Ack)
      event.delivered = board_->deliver(acknowledged_ + distance, 1, now);
    distance = static_cast<std::int32_t>(board_->first_missing() - acknowledged_);
  }
  if (distance > 0) {
    if (acknowledged_ + distance > never_sent_) return;  // acknowledges what was never sent
    if (restart_) judge_restart(acknowledged_ + distance);
    event.delivered += advance(acknowledged_ + distance);
  }
  if (board_) take_selective(packet, event);
  if (distance > 0 || event.delivered > 0) note_progress();
  if (event.delivered > 0) trims_in_a_row_ = 0;

  switch (packet.syndrome) {
    case Syndrome::Ack:
    case Syndrome::Trimmed:
    case Syndrome::TrimmedAtLastHop:
      break;
    case Syndrome::SequenceError:
      ++context_.sequence_naks;
      if (distance >= 0 && !stopped_) event.lost += go_back();  // else a later ACK overtook it
      break;
    case Syndrome::ReceiverNotReady:
      ++context_.not_ready_naks;
      if (!stopped_ && acknowledged_ < never_sent_) wait_for_receiver(packet.retry_after_ns * 1_ns);
      break;
    case Syndrome::InvalidRequest:
      return fail(Failure::InvalidRequest);
    case Syndrome::RemoteAccessError:
      return fail(Failure::RemoteAccessError);
    case Syndrome::RemoteOperationError:
      return fail(Failure::RemoteOperationError);
  }
  if (board_ && packet.syndrome != Syndrome::Ack)
    told_lost_ = board_->bytes_lost();  // going back is no loss
  tell(event);
}

void ReliableSender::take_selective(const Packet& packet, AckEvent& event) {
  constexpr double kMinCount = 5;
  const Time now = context_.deadlines.now();
  const std::uint64_t base = acknowledged_ + psn_distance(acknowledged_, packet.selective_psn);
  event.delivered += board_->deliver(base, packet.selective, now);
  event.lost = board_->lose_overdue(now);
  if (!context_.config.counts_reordering || acknowledged_ < recovered_at_ ||
      packet.out_of_order < std::max(kMinCount, 1.5 * last_window_))
    return;
  recovered_at_ = never_sent_;
  event.lost += board_->lose_first_copies_before(
      acknowledged_ + static_cast<std::uint64_t>(std::max(last_window_, 1.0)));
}

void ReliableSender::on_trimmed(const Packet& nack) {
  ++context_.trim_naks;
  if (!board_ || stopped_) return;
  const std::uint64_t sequence = acknowledged_ + psn_distance(acknowledged_, nack.psn);
  const bool is_ordered = nack.framing == Framing::Standard;
  const bool is_lost =
      (!is_ordered || nack.out_of_order == 0) && board_->lose_copy(sequence, nack.resent);
  const AckEvent event{.acknowledgement = &nack, .bytes_trimmed = board_->bytes_of(sequence)};
  if (event.bytes_trimmed == 0 || (!is_lost && !is_ordered)) return;
  // A trim shows that the path works, but a queue that never takes the data must not hold it for
  // ever.
  constexpr std::uint32_t kMaxTrimsInARow = 100'000;
  if (++trims_in_a_row_ > kMaxTrimsInARow) return fail(Failure::RetriesExceeded);
  if (is_lost) note_progress();
  if (is_lost && is_ordered) board_->lose_from(sequence);
  told_lost_ = board_->bytes_lost();
  changed_(event);
}

void ReliableSender::tell(AckEvent event) {
  if (board_) {
    event.bytes_delivered =
        board_->bytes_delivered() - std::exchange(told_delivered_, board_->bytes_delivered());
    event.bytes_lost = board_->bytes_lost() - std::exchange(told_lost_, board_->bytes_lost());
  }
  changed_(event);
}

std::uint32_t ReliableSender::advance(std::uint64_t sequence) {
  const auto passed = static_cast<std::uint32_t>(sequence - std::exchange(acknowledged_, sequence));
  next_ = std::max(next_, sequence);
  not_ready_in_a_row_ = 0;
  return board_ ? board_->deliver_before(sequence, context_.deadlines.now()) : passed;
}

void ReliableSender::note_progress() {
  timeouts_in_a_row_ = 0;
  // Without a scoreboard, a timer that proved too short stays longer until the queue is empty.
  if (backoff_ > 0 && (board_ || !limits_.is_adaptive || acknowledged_ == never_sent_)) {
    backoff_ = 0;
    if (board_) board_->change_lifetime(timeout());
  }
  tail_probes_ = 0;
  quiet_since_ = context_.deadlines.now();
  if (stopped_) return;
  set_deadline(awaited_ > acknowledged_ ? quiet_since_ + timeout() : kNever);
}

std::uint32_t ReliableSender::go_back() {
  end_restart();
  const auto outstanding = static_cast<std::uint32_t>(next_ - acknowledged_);
  if (board_) {
    board_->lose_all();
  } else {
    next_ = acknowledged_;
  }
  awaited_ = acknowledged_;
  set_deadline(kNever);
  return outstanding;
}

void ReliableSender::wait_for_receiver(Time asked) {
  if (++not_ready_in_a_row_ > limits_.not_ready_retries)
    return fail(Failure::NotReadyRetriesExceeded);
  go_back();
  stopped_ = true;
  set_deadline(context_.deadlines.now() + (asked > 0_ps ? asked : context_.config.not_ready_delay));
}

void ReliableSender::fail(Failure failure) {
  if (failure_ != Failure::None) return;
  failure_ = failure;
  stopped_ = true;
  set_deadline(kNever);
  changed_({});
}

// Jitter keeps senders that lost together from retrying together. InfiniBand lets a fixed timeout
// take up to four times as long.
Time ReliableSender::timeout() const {
  const bool grows = schedule().kind != RtoSchedule::Kind::Fixed;
  // As in TCP, a timer that grows also stays above the round trips that it has measured.
  const Time min = grows && board_ ? 2 * board_->measured_round_trip() : 0_ps;
  if (backoff_ == 0) return std::max(limits_.timeout, min);
  const Time rto = std::max(schedule().after(backoff_), min);
  const Time jitter(RandomStream(context_.seed / quiet_since_.count()).below(rto.count()));
  return rto + (grows ? jitter / 4 : 3 * jitter);
}

// So short a timer may have mistaken a queue for a loss, so only the oldest packet goes again.
void ReliableSender::restart_slowly() {
  const Restart before = restart_.value_or(Restart{next_, awaited_});
  go_back();
  restart_ = {before.next, before.awaited};
  window_ = 1;
}

// As in F-RTO (RFC 5682). An ACK for the repeat alone shows a loss, and the rest is sent again. Two
// that jump further show that the first copies are still arriving, and the sender goes on.
void ReliableSender::judge_restart(std::uint64_t acknowledged) {
  if (acknowledged <= next_) {
    backoff_ = 0;
    return end_restart();
  }
  if (!std::exchange(restart_->has_jumped, true) && acknowledged < restart_->next) return;
  next_ = std::max(next_, restart_->next);
  awaited_ = std::max(awaited_, restart_->awaited);
  end_restart();
}

void ReliableSender::end_restart() {
  restart_.reset();
  window_ = context_.config.window;
}

// Losses at the tail have no later packet to show them, so the sender resends one to draw an
// answer.
Time ReliableSender::tail_probe_due() const {
  if (context_.config.reorder_time == 0_ps || deadline_ == kNever ||
      tail_probes_ >= context_.config.tail_probes) {
    return kNever;
  }

  return quiet_since_ +
         (2 * board_->round_trip() + board_->allowance() + context_.config.tail_probe_delay) *
             (1 << tail_probes_);
}

void ReliableSender::set_deadline(Time deadline) {
  deadline_ = deadline;
  arm();
}

void ReliableSender::arm() {
  Time due = deadline_;
  if (board_ && !stopped_) due = std::min({due, board_->next_overdue(), tail_probe_due()});
  if (due >= queued_for_) return;
  queued_for_ = std::max(due, context_.deadlines.now());
  context_.deadlines.add(queued_for_, this);
}

void ReliableSender::on_deadline() {
  const Time now = context_.deadlines.now();
  if (now != queued_for_) return;
  queued_for_ = kNever;
  if (deadline_ <= now) return on_timeout();
  if (!board_ || stopped_) return arm();

  AckEvent event{.lost = board_->lose_overdue(now)};
  if (event.lost == 0 && tail_probe_due() <= now) {
    ++tail_probes_;
    ++context_.tail_probes;
    quiet_since_ = now;
    event.probes_tail = true;
    board_->lose_newest();
  }
  arm();
  if (is_repairing()) tell(event);
}

void ReliableSender::on_timeout() {
  const bool timed_out = !std::exchange(stopped_, false);
  if (timed_out) {
    ++context_.timeouts;
    if (++timeouts_in_a_row_ > schedule().timeouts_allowed(limits_.retries)) {
      ++context_.retries_exceeded;
      return fail(Failure::RetriesExceeded);
    }
    ++backoff_;
    if (board_) board_->change_lifetime(timeout());
  }
  const bool is_adaptive = timed_out && schedule().kind == RtoSchedule::Kind::Adaptive;
  const bool probes = is_adaptive && board_ && context_.config.reorder_time > 0_ps;
  if (probes) {  // its answer shows what else is overdue
    board_->lose_newest();
    set_deadline(kNever);
  } else if (is_adaptive && !board_) {
    restart_slowly();
  } else {
    go_back();
  }
  tell({.timed_out = timed_out, .probes_tail = is_adaptive});
}

}  // namespace weft
