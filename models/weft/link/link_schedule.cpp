#include "weft/link/link_schedule.h"

#include <algorithm>

#include "weft/core/error.h"

namespace weft {

LinkSchedule::LinkSchedule(std::vector<Period> periods) : periods_(std::move(periods)) {
  if (periods_.empty() || periods_.front().from != 0_ps ||
      !std::ranges::is_sorted(periods_, {}, &Period::from) || slowest().bits_per_second == 0) {
    throw ConfigError("a link's periods start at time 0, are in order, and have rates above zero");
  }
}

std::vector<LinkSchedule::Period>::const_iterator LinkSchedule::after(Time time) const {
  return std::ranges::upper_bound(periods_.begin() + 1, periods_.end(), time, {}, &Period::from);
}

Time LinkSchedule::next_change(Time time) const {
  const auto next = after(time);
  return next == periods_.end() ? kNever : next->from;
}

bool LinkSchedule::is_cut(Time from, Time until) const {
  for (auto period = std::prev(after(from)); period != periods_.end() && period->from < until;
       ++period) {
    if (!period->is_up) return true;
  }
  return false;
}

Rate LinkSchedule::slowest() const { return std::ranges::min(periods_, {}, &Period::rate).rate; }

bool LinkSchedule::corrupts() const {
  return std::ranges::any_of(periods_, [](const Period& period) { return period.loss > 0; });
}

}  // namespace weft
