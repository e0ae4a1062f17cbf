#include "weft/link/link_checker.h"

#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/link/flow_control/credits.h"
#include "weft/link/link_schedule.h"

namespace weft {

LinkChecker::LinkChecker(const sc_core::sc_module_name& name, const PortConfig& end_a)
    : sc_module(name),
      a_to_b("a_to_b", end_a, b_to_a),
      b_to_a("b_to_a", end_a.reversed(), a_to_b) {}

LinkChecker::Direction::Direction(const sc_core::sc_module_name& name, const PortConfig& sender,
                                  Direction& opposite)
    : sc_module(name),
      link_(sender.link),
      faults_(sender.faults),
      sender_obeys_(sender.lossless),
      credited_(sender.credited),
      opposite_(opposite),
      lanes_(link_.lanes) {
  const FlowControlTraits& traits = flow_control_of(sender).traits;
  std::uint64_t credits = sender.peer_credit_buffer / link_.credit_block;
  if (traits.has_credits && traits.covers_every_lane) {
    credited_ = 0xffff;
    credits = std::min(sender.peer_lane_buffer / link_.credit_block, traits.max_credits);
  }
  modulus_ = traits.max_credits > 0 ? static_cast<std::uint32_t>(2 * traits.max_credits)
                                    : LinkSignal::kModulus;
  credits_ = static_cast<std::uint32_t>(credits);
  for (Lane& lane : lanes_) lane.limit = credits_;
  in.bind(*this);
  out.bind(*this);
}

tlm::tlm_sync_enum LinkChecker::Direction::nb_transport_fw(Frame& frame, LinkPhase& phase,
                                                           sc_core::sc_time& delay) {
  const Time first_byte = kernel_.instant(delay);
  const bool is_packet = phase == LinkPhase::Packet;
  require(is_packet == (frame.packet != nullptr), "the frame's phase does not match its content");
  const bool is_pause = phase == LinkPhase::Pause;
  const bool is_signal = phase == LinkPhase::Signal;
  require(is_packet || (is_pause || is_signal) == wire::format(link_.protocol).has_priorities,
          "the frame belongs to another kind of flow control");
  const unsigned lane = is_packet   ? frame.packet->lane
                        : is_pause  ? frame.pause.lane
                        : is_signal ? frame.signal.lane
                                    : frame.credits.lane;
  require(lane < link_.lanes, "the frame names a lane that does not exist");
  // A port picks a packet as it queues the flow-control frames that go just before it.
  const Time picked = first_byte == wire_free_at_ ? std::min(run_start_, first_byte) : first_byte;
  run_start_ = is_packet ? kNever : picked;
  if (is_packet) {
    check_timing(frame, first_byte, frame.packet->wire_bytes + wire::gap(link_.protocol));
    check_packet(*frame.packet);
    require(!faults_ || frame.packet->damaged ||
                !faults_->is_cut(first_byte - link_.latency, first_byte + frame.duration),
            "the packet crossed a link that was down");
    if (!frame.retry.is_replay)
      check_permission(*frame.packet, picked - link_.latency, first_byte - link_.latency);
  } else if (is_signal) {
    check_timing(frame, first_byte, frame.signal.bytes());
    check_signal(frame.signal, first_byte + frame.duration);
  } else if (is_pause) {
    check_timing(frame, first_byte, wire::kMinFrameBytes + wire::gap(link_.protocol));
    check_pause(frame.pause, first_byte + frame.duration);
  } else {
    check_timing(frame, first_byte, wire::kCreditUpdateBytes);
    check_update(frame.credits, first_byte + frame.duration);
  }
  ++frames_;
  const tlm::tlm_sync_enum status = out->nb_transport_fw(frame, phase, delay);
  require(status == tlm::TLM_COMPLETED, "the receiver did not return TLM_COMPLETED");
  require(frame.packet == nullptr, "the receiver did not take the packet");
  return status;
}

void LinkChecker::Direction::check_timing(const Frame& frame, Time first_byte,
                                          std::uint32_t bytes) {
  require(first_byte >= kernel_.now() + link_.latency,
          "the frame is faster than the link's latency");
  require(first_byte >= wire_free_at_, "the frame overlaps the one before");
  const Rate rate = faults_ ? faults_->at(first_byte - link_.latency).rate : link_.rate;
  require(abs(frame.duration - rate.time_for(bytes)) <= 1_ps,
          "the frame's duration does not match its size and the link's rate");
  wire_free_at_ = first_byte + frame.duration;
}

void LinkChecker::Direction::check_packet(const Packet& packet) const {
  const wire::Format& format = wire::format(link_.protocol);
  if (format.is_cells) return;
  require(packet.wire_bytes >= format.base_bytes + packet.payload_bytes,
          "the packet is smaller than its headers and payload");
  require(!packet.payload || packet.payload.bytes().size() == packet.payload_bytes,
          "the packet's data is not the size that its header gives");
  require(packet.wire_bytes >= format.min_frame_bytes, "the frame is a runt");
}

void LinkChecker::Direction::check_permission(const Packet& packet, Time picked_at, Time sent_at) {
  Lane& lane = lanes_[packet.lane];
  const auto is_unpaused_at = [&lane](Time time) {
    while (!lane.grants.empty() && lane.grants.front().arrives <= time) {
      const Grant grant = lane.grants.pop();
      lane.limit = grant.limit;
      lane.paused_until = grant.paused_until;
    }
    return time >= lane.paused_until;
  };
  const bool was_unpaused = is_unpaused_at(picked_at);
  require(is_unpaused_at(sent_at) || was_unpaused, "the packet was sent during a pause");
  if (!has_lane(credited_, packet.lane)) return;
  const auto blocks = static_cast<std::uint32_t>(ceil_div(packet.wire_bytes, link_.credit_block));
  require(blocks <= (lane.limit - lane.sent) % modulus_, "the packet was sent without credit");
  lane.sent += blocks;
}

void LinkChecker::Direction::check_update(const CreditUpdate& update, Time last_byte) {
  require(update.blocks_sent == lanes_[update.lane].sent % kCreditModulus,
          "the credit update miscounts the blocks sent");
  Lane& granted = opposite_.lanes_[update.lane];
  require((update.limit - granted.sent) % kCreditModulus <= kCreditWindow,
          "the credit limit is behind the blocks sent, or over 2,048 ahead");
  if (!update.damaged) granted.grants.push({last_byte, update.limit});
}

void LinkChecker::Direction::check_pause(const Pause& pause, Time last_byte) {
  require(pause.quanta > 0 || !pause.standing, "a resume cannot stand");
  if (pause.damaged || !has_lane(opposite_.sender_obeys_, pause.lane)) return;
  const Time effect = last_byte + link_.pause.reaction;
  const Time until = effect + link_.rate.time_for(pause.quanta * Pause::kQuantumBytes);
  opposite_.lanes_[pause.lane].grants.push({effect, 0, pause.standing ? kNever : until});
}

void LinkChecker::Direction::check_signal(const LinkSignal& signal, Time last_byte) {
  if (signal.kind >= LinkSignal::Kind::Ack)
    return require(link_.retry.enabled, "the link has no retry");
  require(has_lane(credited_, signal.lane), "the priority has no credits");
  if (signal.kind == LinkSignal::Kind::Consumed) {
    return require(signal.count == lanes_[signal.lane].sent % modulus_,
                   "the sender miscounts the credits that it has consumed");
  }
  Lane& granted = opposite_.lanes_[signal.lane];
  require((granted.sent - signal.count) % modulus_ <= opposite_.credits_,
          "more credits were freed than consumed");
  if (!signal.damaged) granted.grants.push({last_byte, signal.count + opposite_.credits_});
}

void LinkChecker::Direction::require(bool holds, std::string_view rule) const {
  if (holds) return;
  throw ProtocolError(fmt::format("{} at {}: {}", name(), format_time(kernel_.now()), rule));
}

}  // namespace weft
