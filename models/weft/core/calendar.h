#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "weft/core/random.h"
#include "weft/core/units.h"

namespace weft {

/// Orders the events of one instant.
enum class Phase : std::uint8_t { Engine, Memory, Receive, Software, Timeout, Transmit };

class Timer;

/// The pending events of one domain: a tournament tree with a leaf for each timer, so that moving
/// a timer allocates nothing and leaves no stale entry.
///
/// Events of one instant run by phase, and within a phase in an order that is a hash of the time
/// and the timer. It favours no port and does not depend on when an event was scheduled.
class Calendar {
 public:
  /// `wake` is told when, outside run_before(), an event becomes the earliest.
  explicit Calendar(std::function<void(Time)> wake = [](Time) {}) : wake_(std::move(wake)) {}
  Calendar(const Calendar&) = delete;
  Calendar& operator=(const Calendar&) = delete;

  Time now() const { return now_; }
  Time next_event() const { return time_of(tree_[1]); }
  std::uint64_t events_run() const { return events_run_; }

  void prefetch() const;

  /// Runs every event strictly before `horizon`, and returns the time of the next.
  Time run_before(Time horizon);

  /// Brings an idle calendar's time forward, for a caller from outside the domain.
  void advance_to(Time time);

 private:
  friend class Timer;
  using Key = Uint128;  // time, then phase, then hash, then timer index

  static constexpr Key kIdle = Key(kNever.count()) << 64;
  static constexpr std::uint32_t kNoTimer = ~0U;
  static constexpr Time kRunning = Time::min();

  static Time time_of(Key key) { return Time{static_cast<std::int64_t>(key >> 64)}; }
  std::uint32_t add(Timer& timer);
  void schedule(std::uint32_t index, Phase phase, Time time);
  void place(std::uint32_t index, Key key);

  Time now_{0};
  Time wake_at_ = kNever;            // kRunning inside run_before()
  std::uint32_t firing_ = kNoTimer;  // its leaf is stale until it is rearmed or its action returns
  std::uint32_t leaves_ = 1;
  std::uint64_t events_run_ = 0;
  std::vector<Key> tree_{kIdle, kIdle};
  std::vector<Timer*> timers_;
  std::function<void(Time)> wake_;
};

/// A callback with at most one pending time. It must live for as long as its calendar runs.
class Timer {
 public:
  Timer(Calendar& calendar, Phase phase, std::function<void()> action)
      : calendar_(calendar),
        index_(calendar.add(*this)),
        phase_(phase),
        action_(std::move(action)) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  Time due() const { return due_; }
  Time now() const { return calendar_.now(); }

  /// Replaces any pending time. kNever cancels.
  void at(Time time) {
    due_ = time;
    calendar_.schedule(index_, phase_, time);
  }
  void no_later_than(Time time) {
    if (time < due_) at(time);
  }

  /// Fires at the next multiple of `interval`, unless it is already pending.
  void at_next_tick(Time interval) {
    if (due_ == kNever) at((now() / interval + 1) * interval);
  }

 private:
  friend class Calendar;

  Calendar& calendar_;
  Time due_ = kNever;
  std::uint32_t index_;
  Phase phase_;
  std::function<void()> action_;
};

inline void Calendar::place(std::uint32_t index, Key key) {
  Key* const tree = tree_.data();
  for (std::size_t node = leaves_ + index; node > 1; node >>= 1) {
    tree[node] = key;
    const Key rival = tree[node ^ 1];
    key = rival < key ? rival : key;
  }
  tree[1] = key;
}

}  // namespace weft
