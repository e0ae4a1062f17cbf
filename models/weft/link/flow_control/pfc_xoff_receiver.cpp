#include "weft/link/flow_control/pfc_xoff_receiver.h"

namespace weft {

Time XoffReceiver::Interval::replace(const Timed<Pause>& frame, Rate rate) {
  const Time lasted = std::min(until, frame.time) - since;
  since = frame.time;
  until = frame.item.standing ? kNever
                              : since + rate.time_for(frame.item.quanta * Pause::kQuantumBytes);
  return lasted;
}

Time XoffReceiver::expect(const Pause& pause, Time last_byte) {
  if (pause.lane >= kPriorities)
    throw ProtocolError("a pause names a priority that does not exist");
  if (pause.damaged || !has_lane(obeyed_, pause.lane)) return kNever;
  pending_.push({last_byte + reaction_, pause});
  return last_byte + reaction_;
}

LaneMask XoffReceiver::advance(Time now) {
  while (pending_.is_due(now)) {
    const Timed<Pause> frame = pending_.pop();
    ended_intervals_ += intervals_[frame.item.lane].replace(frame, rate_);
    if (frame.item.quanta > 0) ++pauses_;
  }
  paused_ = 0;
  for (unsigned lane = 0; lane < kPriorities; ++lane) {
    if (intervals_[lane].until > now) paused_ |= lane_bit(lane);
  }
  return paused_;
}

Time XoffReceiver::next_change(Time now) const {
  Time next = pending_.next_time();
  for (const Interval& interval : intervals_) {
    if (interval.until > now) next = std::min(next, interval.until);
  }
  return next;
}

std::uint64_t XoffReceiver::pauses(Time now) const {
  std::uint64_t count = pauses_;
  for (std::uint32_t index = 0; index < pending_.size() && pending_[index].time <= now; ++index) {
    if (pending_[index].item.quanta > 0) ++count;
  }
  return count;
}

Time XoffReceiver::time_paused(Time now) const {
  Time total = ended_intervals_;
  auto intervals = intervals_;
  for (std::uint32_t index = 0; index < pending_.size() && pending_[index].time <= now; ++index)
    total += intervals[pending_[index].item.lane].replace(pending_[index], rate_);
  for (const Interval& interval : intervals) {
    if (interval.until != kNever) total += std::min(interval.until, now) - interval.since;
  }
  return total;
}

}  // namespace weft
