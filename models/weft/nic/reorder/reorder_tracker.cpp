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
  if (pair.has_unacked_responses() && !parts_.front->accept_response(pair, *packet))
    return discard(pair, std::move(packet), parts_.counters.duplicates);
  const std::int32_t distance = expected.distance(packet->psn);
  if (distance >= 0 && expected.next() + distance >= pair.responder.unplaceable)
    return discard(pair, std::move(packet), parts_.counters.invalid);
  if (distance == 0) return receive_expected(pair, std::move(packet));
  if (distance > 0) return receive_early(pair, std::move(packet), distance);
  if (pair.is_acked_by_response(*packet) && parts_.front != nullptr) {
    parts_.front->replay_responses(pair, packet->psn);
  } else {
    placement_.send_ack(pair, *packet);  // the sender missed the last
  }
  discard(pair, std::move(packet), parts_.counters.duplicates);
}

void ReorderTracker::receive_expected(QueuePair& pair, PacketPtr packet) {
  ReorderState& state = pair.reorder;
  std::uint64_t sequence = state.expected.next();
  if (!placement_.admits(pair, packet, sequence)) return;
  bool acknowledge =
      pair.endpoint->wants_ack(*packet, false) && !pair.is_acked_by_response(*packet);
  acknowledge |= advance(state, pair.psns_of(*packet));

  // Each write also stands for the packets after it that were placed early.
  PlacementEngine::Write pending{&pair, std::move(packet), true};
  while (!state.window.empty() && state.window.front().arrived) {
    ReorderState::Slot slot = std::move(state.window.front());
    acknowledge |= slot.ack_request;
    --state.early_packets;
    const std::uint64_t own = state.expected.next();
    advance(state, slot.psns);
    if (!slot.held) continue;
    pending.placed_after = own;
    placement_.place(std::exchange(pending, {&pair, unhold(std::move(slot.held)), false}),
                     std::exchange(sequence, own));
  }
  if (!state.window.empty() && !pair.connection.is_selective) watch_gap(pair);
  pending.acknowledge = acknowledge;
  pending.placed_after = state.expected.next();
  placement_.place(std::move(pending), sequence);
}

// True if this closes a gap that was reported.
bool ReorderTracker::advance(ReorderState& state, std::uint32_t psns) {
  parts_.reorder_pool.advance(state.pool, psns);
  for (std::uint32_t passed = 0; passed < psns && !state.window.empty(); ++passed) {
    if (PacketPtr held = state.window.pop().held) unhold(std::move(held));
  }
  return state.expected.advance(psns);
}

void ReorderTracker::receive_early(QueuePair& pair, PacketPtr packet, std::uint32_t distance) {
  ReorderState& state = pair.reorder;
  if (distance < state.window.size() && state.window[distance].arrived) {
    state.window[distance].ack_request |= packet->ack_request;
    if (pair.connection.is_selective) report_early(pair, distance, *packet, true);
    return discard(pair, std::move(packet), parts_.counters.duplicates);
  }
  ++parts_.counters.out_of_order;
  const std::uint32_t window = parts_.config.retry.window;
  const Placement::Verdict verdict = pair.connection.may_reorder && distance < window
                                         ? policy_->on_early(*packet, held_bytes_)
                                         : Placement::Verdict::Discard;
  if (verdict == Placement::Verdict::Discard) {
    discard(pair, std::move(packet), parts_.counters.out_of_sequence);
    return report_gap(pair);
  }
  const std::uint64_t next = state.expected.next();
  if (!placement_.admits(pair, packet, next + distance)) return;

  ++state.early_packets;
  parts_.reorder_pool.track(state.pool, distance);
  if (pair.connection.is_selective) {
    report_early(pair, distance, *packet,
                 pair.endpoint->wants_ack(*packet, distance > state.window.size()));
  } else {
    // A gap is only a late packet until the sender is about to run out of window.
    if (distance >= window - window / 4) report_gap(pair);
    watch_gap(pair);
  }
  while (state.window.size() <= distance) state.window.push({});
  ReorderState::Slot& slot = state.window[distance];
  slot = {.arrived = true,
          .ack_request = packet->ack_request && !pair.is_acked_by_response(*packet),
          .psns = pair.psns_of(*packet)};
  if (verdict == Placement::Verdict::Place)
    return placement_.place({&pair, std::move(packet), true, false, next}, next + distance);
  pair.release(*packet);
  held_bytes_ += packet->payload_bytes;
  ++held_packets_;
  parts_.counters.reorder_watermark = std::max(parts_.counters.reorder_watermark, held_bytes_);
  slot.held = std::move(packet);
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
  const std::int32_t distance = state.expected.distance(packet->psn);
  while (static_cast<std::int32_t>(state.window.size()) <= distance) state.window.push({});
  const bool is_repeat = distance < 0 || std::exchange(state.window[distance].arrived, true);
  if (distance > 0 && !is_repeat) ++parts_.counters.out_of_order;
  for (; !state.window.empty() && state.window.front().arrived; state.window.pop())
    state.expected.advance();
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
    if (!pair->reorder.window.empty()) report_gap(*pair);
  }
}

void ReorderTracker::clear(QueuePair& pair) {
  parts_.reorder_pool.advance(pair.reorder.pool, pair.reorder.pool.bits);
  while (!pair.reorder.window.empty()) {
    if (PacketPtr held = pair.reorder.window.pop().held) unhold(std::move(held));
  }
}

PacketPtr ReorderTracker::unhold(PacketPtr packet) {
  held_bytes_ -= packet->payload_bytes;
  --held_packets_;
  return packet;
}

}  // namespace weft
