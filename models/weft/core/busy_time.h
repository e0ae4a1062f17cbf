#pragma once

#include "weft/core/units.h"

namespace weft {

/// Adds up the time for which something holds.
class BusyTime {
 public:
  void set(bool is_busy, Time now) {
    if (is_busy_) total_ += now - since_;
    is_busy_ = is_busy;
    since_ = now;
  }

  /// Up to the last call of set().
  std::uint64_t nanoseconds() const { return total_ / 1_ns; }

 private:
  bool is_busy_ = false;
  Time since_{0};
  Time total_{0};
};

/// Adds up the time for which at least one of several things is under way.
class Overlap {
 public:
  void begin(Time now) {
    if (count_++ == 0) total_ -= now;
  }
  void end(Time now) {
    if (--count_ == 0) total_ += now;
  }

  Time total(Time now) const { return count_ == 0 ? total_ : std::max(total_ + now, 0_ps); }

 private:
  Time total_{0};
  std::uint32_t count_ = 0;
};

}  // namespace weft
