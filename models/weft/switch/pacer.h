#pragma once

#include "weft/core/units.h"

namespace weft {

/// A resource that works through what it is given at a steady pace, and costs no event.
class Pacer {
 public:
  /// An item may take a fraction of a picosecond.
  explicit Pacer(double picos_an_item) : picos_an_item_(picos_an_item) {}

  /// Returns when these items, and all before them, are done.
  Time add(Time now, std::uint32_t items) {
    items_ += items;
    done_ = std::max(done_, to_ps(now)) + items * picos_an_item_;
    return Time(static_cast<std::int64_t>(done_));
  }

  /// Forgets any backlog beyond `time`.
  void cap(Time time) { done_ = std::min(done_, to_ps(time)); }

  std::uint64_t items() const { return items_; }
  Time busy() const {
    return Time(static_cast<std::int64_t>(static_cast<double>(items_) * picos_an_item_));
  }

 private:
  double picos_an_item_;
  double done_ = 0;
  std::uint64_t items_ = 0;
};

}  // namespace weft
