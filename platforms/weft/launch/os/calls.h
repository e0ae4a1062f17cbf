#pragma once

#include "weft/launch/os/scheduler.h"

namespace weft::launch {

/// What becomes of a system call.
struct Verdict {
  enum class Kind : std::uint8_t { Runs, Returns, Waits };

  static Verdict runs() { return {Kind::Runs}; }  ///< in Linux
  static Verdict returns(std::int64_t value) { return {Kind::Returns, value}; }
  static Verdict waits() { return {Kind::Waits}; }

  Kind kind;
  std::int64_t value = 0;
};

/// Thrown for a call whose timeout Linux would measure by the wall clock.
struct UnservedClock {
  const char* what;
};

/// Each of these gives nothing for a call that is not of its kind.
using Served = std::optional<Verdict>;

/// Sleeps, and waits for signals.
Served serve_sleep(Thread& thread, Scheduler& scheduler);

/// poll, select and epoll_wait.
Served serve_multiplexing(Thread& thread, Scheduler& scheduler);

/// A read or a write that waits until its file is ready for `events`.
Verdict serve_transfer(Thread& thread, Scheduler& scheduler, File file, short events, int flags);

Verdict serve_futex(Thread& thread, Scheduler& scheduler, Time wake_time);

/// Wakes those whose futexes Linux has changed, as it does when a thread ends.
void review_futexes(const GuestHost& host, Scheduler& scheduler, Time wake_time);

}  // namespace weft::launch
