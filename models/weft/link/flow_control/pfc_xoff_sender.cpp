#include <bit>

#include "weft/link/flow_control/pfc.h"

/// The side of priority flow control that sends XOFF, renews it, and ends it with XON.
namespace weft {

// XON is sent only when a packet leaves, so a priority that holds no packet must not send XOFF.
void Pfc::send_xoff(unsigned lane) {
  if (has_lane(in_xoff_, lane) || groups_[lane].cells + groups_[lane].headroom_cells == 0) return;
  in_xoff_ |= lane_bit(lane);
  frames_due_ |= lane_bit(lane);
}

void Pfc::send_xon_if_drained(unsigned lane) {
  renewals_[lane].idle = 0;
  const PriorityGroup& group = groups_[lane];
  const std::uint64_t limit = reserved_ + (shared_ != nullptr ? shared_->xoff_threshold() : 0);
  if (group.headroom_cells > 0 || (group.cells > 0 && group.cells + resume_offset_ > limit)) return;
  in_xoff_ &= static_cast<LaneMask>(~lane_bit(lane));
  frames_due_ |= lane_bit(lane);
}

std::uint32_t Pfc::take_frame(Frame& frame, LinkPhase& phase) {
  constexpr std::uint32_t kIdleRenewalsBeforeStanding = 4;
  const auto lane = static_cast<std::uint8_t>(std::countr_zero(frames_due_));
  frames_due_ &= static_cast<LaneMask>(frames_due_ - 1);
  const Time now = renewal_timer_.now();
  Renewal& renewal = renewals_[lane];
  const bool ends_standing = renewal.standing_since != kNever;
  if (ends_standing) pauses_sent_ += (now - renewal.standing_since) / renewal_interval_;

  Pause& pause = frame.pause = {.lane = lane};
  if (has_lane(in_xoff_, lane)) {
    ++pauses_sent_;
    pause.quanta = quanta_;
    pause.standing = renewal.idle >= kIdleRenewalsBeforeStanding;
  }
  renewal.standing_since = pause.standing ? now : kNever;
  renewal.due = pause.quanta == 0 || pause.standing ? kNever : now + renewal_interval_;
  renewal_timer_.no_later_than(renewal.due);
  // A standing XOFF represents many frames, so neither it nor its end can be lost.
  pause.damaged = !pause.standing && !ends_standing && host_.loses_frame();
  phase = LinkPhase::Pause;
  return wire::kMinFrameBytes + wire::kEthernetGap;
}

void Pfc::renew_xoffs() {
  for (unsigned lane = 0; lane < kPriorities; ++lane) {
    Renewal& renewal = renewals_[lane];
    if (renewal.due > renewal_timer_.now()) {
      renewal_timer_.no_later_than(renewal.due);
      continue;
    }
    renewal.due = kNever;
    ++renewal.idle;
    frames_due_ |= lane_bit(lane);
  }
  host_.on_frames_due();
}

}  // namespace weft
