#pragma once

#include <array>

#include "weft/core/fifo.h"
#include "weft/link/link_config.h"
#include "weft/link/protocol.h"

namespace weft {

/// The side of priority flow control that obeys XOFF and XON. The peer's frames are kept with their
/// times, and cost no event.
class XoffReceiver {
 public:
  explicit XoffReceiver(const PortConfig& config)
      : obeyed_(config.lossless), reaction_(config.link.pause.reaction), rate_(config.link.rate) {}

  /// Returns when the frame takes effect.
  Time expect(const Pause& pause, Time last_byte);

  LaneMask paused_at(Time now) { return paused_ == 0 && pending_.empty() ? 0 : advance(now); }
  Time next_change(Time now) const;

  /// Pauses that have taken effect by `now`, and the time that they have lasted.
  std::uint64_t pauses(Time now) const;
  Time time_paused(Time now) const;

 private:
  struct Interval {
    Time since{0};
    Time until{0};

    /// Returns the length of the interval that the frame ends.
    Time replace(const Timed<Pause>& frame, Rate rate);
  };

  LaneMask advance(Time now);

  LaneMask obeyed_;
  LaneMask paused_ = 0;
  TimedFifo<Pause> pending_;
  Time reaction_;
  Rate rate_;
  std::uint64_t pauses_ = 0;
  Time ended_intervals_{0};
  std::array<Interval, kPriorities> intervals_;
};

}  // namespace weft
