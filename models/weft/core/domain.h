#pragma once

#include <systemc>

#include "weft/core/calendar.h"
#include "weft/core/working_set.h"

namespace weft {

/// Converts between Weft's picoseconds and the kernel's time, at any resolution of 1 ps or finer.
class KernelClock {
 public:
  /// Throws ConfigError if the kernel's resolution is coarser than 1 ps.
  KernelClock();

  /// The instant that a socket call annotated with `delay` refers to, rounded up.
  Time instant(const sc_core::sc_time& delay) const {
    const std::uint64_t ticks = context_->time_stamp().value() + delay.value();
    return Time(ticks_per_pico_ == 1 ? ticks : ceil_div(ticks, ticks_per_pico_));
  }
  Time now() const { return instant(sc_core::SC_ZERO_TIME); }

  /// The annotation for something that happens at `time`; zero if that has passed.
  sc_core::sc_time delay_until(Time time) const {
    const std::uint64_t ticks = static_cast<std::uint64_t>(time.count()) * ticks_per_pico_;
    const std::uint64_t now = context_->time_stamp().value();
    return sc_core::sc_time::from_value(ticks > now ? ticks - now : 0);
  }

 private:
  const sc_core::sc_simcontext* context_;
  std::uint64_t ticks_per_pico_;
};

/// Marks the far side of a socket as one that a domain may call from ahead of kernel time. A domain
/// bound to anything else stays in step with the kernel.
class RunAheadSafe {
 protected:
  ~RunAheadSafe() = default;
};

/// The unit of run-ahead: one switch, or one host with its NICs. One method drains its calendar.
///
/// Nothing sent from now on can reach a domain sooner than its minimum input latency L. So a domain
/// woken at T runs every event before T + L at once, and annotates what it sends.
class Domain : public sc_core::sc_module {
 public:
  explicit Domain(const sc_core::sc_module_name& name);

  Calendar& calendar() { return calendar_; }
  const KernelClock& kernel() const { return kernel_; }
  Time now() const { return calendar_.now(); }
  WorkingSet& working_set() { return working_set_; }

  /// Declares an input that takes at least `latency` to arrive. Throws ConfigError for zero.
  void add_input(Time latency);

  /// Gives up run-ahead, as a domain must if code outside Weft calls it or is called by it.
  void stay_in_step() { lookahead_ = 1_ps; }
  template <class Interface>
  void stay_in_step_unless_safe(Interface* peer) {
    if (dynamic_cast<RunAheadSafe*>(peer) == nullptr) stay_in_step();
  }
  bool in_step() const { return lookahead_ == 1_ps; }

  /// Keeps the domain from running ahead to `time` or beyond, so that it can be read once the
  /// kernel has stopped there. The fence must then be moved before the kernel goes on.
  void set_fence(Time time) { fence_ = time; }

  /// Stays in step, and calls `observer` after the events of each instant. The observer returns
  /// the time by which it must be called again, or kNever. It must change nothing.
  void observe(std::function<Time()> observer);
  void call_observers_by(Time time) { wake_at(time); }

  /// Called on entry to any function that a foreign process may call.
  void catch_up() { calendar_.advance_to(kernel_.now()); }

 private:
  // Bounds a domain that has no input, so that sc_start(duration) still returns promptly.
  static constexpr Time kMaxLookahead = 100_us;

  void drain();
  void wake_at(Time time);

  KernelClock kernel_;
  Time lookahead_ = kMaxLookahead;
  Time fence_ = kNever;
  Calendar calendar_;
  WorkingSet working_set_;
  std::uint64_t last_events_ = 0;  // of one wake-up
  sc_core::sc_event wake_;
  std::vector<std::function<Time()>> observers_;
};

}  // namespace weft
