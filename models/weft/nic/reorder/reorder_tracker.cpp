#include "weft/nic/reorder/reorder_tracker.h"

#include "weft/nic/context/queue_pair.h"

namespace weft {
namespace {

void discard(const QueuePair& pair, PacketPtr packet, std::uint64_t& counter) {
  ++counter;
  pair.release(*packet);
}

void report_early(QueuePair& pair, std::uint32_t distance, const Packet& packet, bool at_once) {
  ReorderState& state = pair.reorder;
  const std::uint64_t sequence = state.expected.next() + distance;
  state.report.forget_before(state.expected.next());
  if (!state.report.has_room_for(sequence)) pair.send_ack(Syndrome::Ack);
  state.report.add(sequence);
  pair.endpoint->on_early(packet);
  if (at_once) pair.send_ack(Syndrome::Ack, &packet);
}

}  // namespace

ReorderTracker::ReorderTracker(const sc_core::sc_module_name& name, NicParts& parts,
                               PlacementEngine& placement)
    : sc_module(name),
      parts_(parts),
      placement_(placement),
      policy_(placement_policies().make(parts.config.placement, parts.config, parts.config.own)),
      silence_(parts.domain.calendar(), Phase::Timeout, [this] { on_silence(); }) {}

void ReorderTracker::receive(QueuePair& pair, PacketPtr packet) {
  const ExpectedSequence& expected = pair.reorder.expected;
  last_arrival_ = parts_.now();
  pair.reorder.latest_plane = static_cast<std::uint8_t>(pair.plane_of(*packet));
  if (packet->is_trimmed()) return receive_trimmed(pair, std::move(packet));
  if (pair.is_stateless()) return receive_stateless(pair, std::move(packet));
  if (pair.has_failed()) {
    discard(pair, std::move(packet), parts_.counters.invalid);
    return pair.send_ack(pair.responder.fault);
  }
  if (pair.config.datagrams) {  // each is the next, whoever sent it
    packet->psn = wire_psn(expected.next());
    packet->receive_index = static_cast<std::uint32_t>(expected.next());
  }
  if (pair.config.is_unreliable && !admit_unreliable(pair, *packet)) return pair.release(*packet);
  if (pair.has_unacked_responses() && !parts_.front->accept_response(pair, *packet))
    return discard(pair, std::move(packet), parts_.counters.duplicates);
  const std::int32_t distance = expected.distance(packet->psn);
  if (distance >= 0 && expected.next() + distance >= pair.responder.unplaceable)
    return discard(pair, std::move(packet), parts_.counters.invalid);
  judge(pair, std::move(packet), distance);
}

// A message's first packet is always in sequence. After a loss, the rest of that message is
// dropped, and the next one takes its receive request.
bool ReorderTracker::admit_unreliable(QueuePair& pair, Packet& packet) {
  ReorderState& state = pair.reorder;
  if (std::exchange(state.next_in_message, std::nullopt) != packet.psn &&
      !packet.starts_message()) {
    ++parts_.counters.out_of_sequence;
    return false;
  }
  packet.receive_index = state.receives_used;
  const Syndrome refusal = placement_.check(pair, packet);
  const bool is_not_ready = refusal == Syndrome::ReceiverNotReady;
  if (is_not_ready || (refusal != Syndrome::Ack && packet.opcode != Opcode::Send)) {
    ++(is_not_ready ? parts_.counters.out_of_buffer : parts_.counters.invalid);
    return false;
  }
  if (!packet.ends_message()) state.next_in_message = wire_psn(packet.psn + 1);
  if (ReceiveQueue::completes_wqe(packet)) ++state.receives_used;
  packet.psn = wire_psn(state.expected.next());
  return true;
}

// A packet has one pass through the tracker, so it must be known by then whether it has a place.
void ReorderTracker::judge(QueuePair& pair, PacketPtr packet, std::int32_t distance) {
  using Use = Placement::Verdict;
  const std::uint32_t window = pair.connection.may_reorder ? parts_.config.retry.window : 0;
  const auto ahead = static_cast<std::uint32_t>(distance);
  const Use use = ahead == 0       ? Use::Place
                  : ahead < window ? policy_->on_early(*packet, held_bytes_)
                                   : Use::Discard;
  const Syndrome refusal = use == Use::Discard ? Syndrome::Ack : placement_.check(pair, *packet);
  const TrackerAnswer answer =
      track(pair, {.psn = packet->psn,
                   .psns = pair.psns_of(*packet),
                   .window = window,
                   .accept = use != Use::Discard && refusal == Syndrome::Ack,
                   .ack_request = packet->ack_request && !pair.is_acked_by_response(*packet),
                   .completes = ReceiveQueue::completes_wqe(*packet)});
  if (answer.verdict == PsnVerdict::Duplicate) return receive_duplicate(pair, std::move(packet));
  if (answer.verdict == PsnVerdict::EarlyDuplicate) {
    if (pair.connection.is_selective) report_early(pair, ahead, *packet, true);
    return discard(pair, std::move(packet), parts_.counters.duplicates);
  }
  const bool is_expected = answer.verdict == PsnVerdict::Expected;
  if (!is_expected) ++parts_.counters.out_of_order;
  if (refusal != Syndrome::Ack)
    return placement_.refuse(pair, std::move(packet), pair.reorder.expected.next() + ahead,
                             refusal);
  if (is_expected) return receive_expected(pair, std::move(packet), answer);
  if (answer.verdict == PsnVerdict::Early && use != Use::Discard)
    return receive_early(pair, std::move(packet), ahead, use == Use::Hold);
  discard(pair, std::move(packet), parts_.counters.out_of_sequence);
  report_gap(pair);
}

TrackerAnswer ReorderTracker::track(QueuePair& pair, const TrackedPacket& packet) {
  return block_ ? block_->track(pair, packet, parts_.now()) : pair.reorder.tracker.track(packet);
}

void ReorderTracker::receive_expected(QueuePair& pair, PacketPtr packet,
                                      const TrackerAnswer& answer) {
  ReorderState& state = pair.reorder;
  std::uint64_t sequence = state.expected.next();
  bool acknowledge =
      pair.endpoint->wants_ack(*packet, false) && !pair.is_acked_by_response(*packet);
  std::uint64_t taken_end = sequence + pair.psns_of(*packet);
  acknowledge |= advance(state, answer, pair.psns_of(*packet));

  // Each write also stands for the packets after it that were placed early.
  PlacementEngine::Write pending{&pair, std::move(packet), true};
  for (std::uint64_t own = sequence; own < state.expected.next() && !state.waiting.empty(); ++own) {
    ReorderState::Waiting early = state.waiting.pop();
    PacketPtr held = early.held ? unhold(std::move(early.held)) : nullptr;
    if (own < taken_end) continue;
    taken_end = own + early.psns;
    if (const std::uint64_t next = state.expected.next(); next < taken_end) {
      const auto rest = static_cast<std::uint32_t>(taken_end - next);  // of an early read
      acknowledge |= advance(state, track(pair, {.psn = wire_psn(next), .psns = rest}), rest);
    }
    if (!held) continue;
    pending.placed_after = own;
    placement_.place(std::exchange(pending, {&pair, std::move(held), false}),
                     std::exchange(sequence, own));
  }
  if (state.has_gap() && !pair.connection.is_selective) watch_gap(pair);
  pending.acknowledge = acknowledge;
  pending.placed_after = state.expected.next();
  placement_.place(std::move(pending), sequence);
}

// For a packet of so many PSNs. True if an ACK is due, as it is when a reported gap closes.
bool ReorderTracker::advance(ReorderState& state, const TrackerAnswer& answer, std::uint32_t psns) {
  parts_.reorder_pool.advance(state.pool, answer.advance);
  state.early_packets -= answer.advance - psns;
  state.completions += answer.completions;
  return state.expected.advance(answer.advance) || answer.acknowledge;
}

void ReorderTracker::receive_early(QueuePair& pair, PacketPtr packet, std::uint32_t distance,
                                   bool is_held) {
  ReorderState& state = pair.reorder;
  const std::uint64_t next = state.expected.next();
  ++state.early_packets;
  parts_.reorder_pool.track(state.pool, distance);
  if (pair.connection.is_selective) {
    report_early(pair, distance, *packet,
                 pair.endpoint->wants_ack(*packet, next + distance > state.early_end));
  } else {
    // A gap is only a late packet until the sender is about to run out of window.
    const std::uint32_t window = parts_.config.retry.window;
    if (distance >= window - window / 4) report_gap(pair);
    watch_gap(pair);
  }
  state.early_end = std::max(state.early_end, next + distance + 1);
  if (const std::uint32_t psns = pair.psns_of(*packet); is_held || psns > 1) {
    while (state.waiting.size() <= distance) state.waiting.push({});
    state.waiting[distance].psns = psns;
  }
  if (!is_held)
    return placement_.place({&pair, std::move(packet), true, false, next}, next + distance);
  pair.release(*packet);
  held_bytes_ += packet->payload_bytes;
  ++held_packets_;
  parts_.counters.reorder_watermark = std::max(parts_.counters.reorder_watermark, held_bytes_);
  state.waiting[distance].held = std::move(packet);
}

void ReorderTracker::receive_duplicate(QueuePair& pair, PacketPtr packet) {
  if (pair.is_acked_by_response(*packet) && parts_.front != nullptr) {
    parts_.front->replay_responses(pair, packet->psn);
  } else {
    placement_.send_ack(pair, *packet);  // the sender missed the last
  }
  discard(pair, std::move(packet), parts_.counters.duplicates);
}

// In order, the sender goes back only for the expected packet. The rest just tell of congestion.
void ReorderTracker::receive_trimmed(QueuePair& pair, PacketPtr packet) {
  const std::int32_t distance = pair.reorder.expected.distance(packet->psn);
  const bool is_ordered = !pair.connection.may_reorder;
  if (is_ordered && distance == 0) pair.reorder.expected.claim_nak();
  if (is_ordered && distance > 0) report_gap(pair);
  pair.send_ack_alone(
      packet->trim == Trim::DoneAtLastHop ? Syndrome::TrimmedAtLastHop : Syndrome::Trimmed,
      *packet);
  discard(pair, std::move(packet), parts_.counters.trimmed);
}

// A real target would write a repeat without knowing it. The record here only keeps each byte from
// being counted twice.
void ReorderTracker::receive_stateless(QueuePair& pair, PacketPtr packet) {
  ReorderState& state = pair.reorder;
  pair.endpoint->wants_ack(*packet, false);  // it is answered in any case, or never
  const TrackerAnswer answer = state.tracker.track({.psn = packet->psn, .window = kPsnModulus / 2});
  const bool is_repeat = answer.verdict > PsnVerdict::Early;
  if (answer.verdict == PsnVerdict::Early) ++parts_.counters.out_of_order;
  state.expected.advance(answer.advance);
  placement_.place(
      {.pair = &pair, .packet = std::move(packet), .holds_credits = true, .is_repeat = is_repeat},
      0);
}

void ReorderTracker::report_gap(QueuePair& pair) {
  if (!pair.connection.is_selective && pair.reorder.expected.claim_nak())
    placement_.send_nak(pair, Syndrome::SequenceError);
}

void ReorderTracker::watch_gap(QueuePair& pair) {
  if (parts_.config.gap_timeout == 0_ps || std::exchange(pair.reorder.gap_is_watched, true)) return;
  watched_.push_back(&pair);
  silence_.no_later_than(last_arrival_ + parts_.config.gap_timeout);
}

// While data still arrives, a missing packet may be queued behind it, and resending gains nothing.
void ReorderTracker::on_silence() {
  const Time due = last_arrival_ + parts_.config.gap_timeout;
  if (due > parts_.now()) return silence_.at(due);
  for (QueuePair* const pair : std::exchange(watched_, {})) {
    pair->reorder.gap_is_watched = false;
    if (pair->reorder.has_gap()) report_gap(*pair);
  }
}

void ReorderTracker::clear(QueuePair& pair) {
  parts_.reorder_pool.advance(pair.reorder.pool, pair.reorder.pool.bits);
  pair.reorder.early_end = 0;
  while (!pair.reorder.waiting.empty()) {
    if (PacketPtr held = pair.reorder.waiting.pop().held) unhold(std::move(held));
  }
  if (block_) block_->close(pair);
}

PacketPtr ReorderTracker::unhold(PacketPtr packet) {
  held_bytes_ -= packet->payload_bytes;
  --held_packets_;
  return packet;
}

}  // namespace weft
