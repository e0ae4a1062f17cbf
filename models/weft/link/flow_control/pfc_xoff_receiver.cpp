#include "weft/link/flow_control/pfc_xoff_receiver.h"

namespace weft {

Time XoffReceiver::Interval::replace(const TimedPause& frame, Rate rate) {
  const Time lasted = std::min(until, frame.time) - since;
  since = frame.time;
  until = frame.pause.standing ? kNever
                               : since + rate.time_for(frame.pause.quanta * Pause::kQuantumBytes);
  return lasted;
}

Time XoffReceiver::expect(const Pause& pause, Time last_byte) {
  if (pause.lane >= kPriorities)
    throw ProtocolError("a pause names a priority that does not exist");
  if (pause.damaged || !has_lane(obeyed_, pause.lane)) return kNever;
  coming_.push({last_byte + reaction_, pause});
  return last_byte + reaction_;
}

LaneMask XoffReceiver::advance(Time now) {
  while (!coming_.empty() && coming_.front().time <= now) {
    const TimedPause frame = coming_.pop();
    ended_intervals_ += intervals_[frame.pause.lane].replace(frame, rate_);
    if (frame.pause.quanta > 0) ++pauses_;
  }
  closed_ = 0;
  for (unsigned lane = 0; lane < kPriorities; ++lane) {
    if (intervals_[lane].until > now) closed_ |= lane_bit(lane);
  }
  return closed_;
}

Time XoffReceiver::next_change(Time now) const {
  Time next = coming_.empty() ? kNever : coming_.front().time;
  for (const Interval& interval : intervals_) {
    if (interval.until > now) next = std::min(next, interval.until);
  }
  return next;
}

std::uint64_t XoffReceiver::pauses(Time now) const {
  std::uint64_t count = pauses_;
  for (std::uint32_t index = 0; index < coming_.size() && coming_[index].time <= now; ++index) {
    if (coming_[index].pause.quanta > 0) ++count;
  }
  return count;
}

Time XoffReceiver::time_paused(Time now) const {
  Time total = ended_intervals_;
  auto intervals = intervals_;
  for (std::uint32_t index = 0; index < coming_.size() && coming_[index].time <= now; ++index) {
    total += intervals[coming_[index].pause.lane].replace(coming_[index], rate_);
  }
  for (const Interval& interval : intervals) {
    if (interval.until != kNever) total += std::min(interval.until, now) - interval.since;
  }
  return total;
}

}  // namespace weft
