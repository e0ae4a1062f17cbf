#pragma once

#include <vector>

#include "weft/core/units.h"

namespace weft {

/// A faulty cable's state over time. Both its ends know this from the start.
class LinkSchedule {
 public:
  /// A period lasts until the next one starts.
  struct Period {
    Time from{0};
    bool is_up = true;
    Rate rate;
    double loss = 0;
  };

  /// Throws ConfigError unless the periods start at time 0, are in order, and have rates.
  explicit LinkSchedule(std::vector<Period> periods);

  const std::vector<Period>& periods() const { return periods_; }
  const Period& at(Time time) const { return *std::prev(after(time)); }
  Time next_change(Time time) const;

  /// Whether it is down at any time from `from` until just before `until`.
  bool is_cut(Time from, Time until) const;

  Rate slowest() const;
  bool corrupts() const;

 private:
  std::vector<Period>::const_iterator after(Time time) const;

  std::vector<Period> periods_;
};

}  // namespace weft
