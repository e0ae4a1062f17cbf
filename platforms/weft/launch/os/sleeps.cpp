#include <sys/syscall.h>

#include <ctime>

#include "weft/launch/os/calls.h"
#include "weft/launch/os/clocks.h"

namespace weft::launch {
namespace {

Verdict sleep_on_clock(Thread& thread, Scheduler& scheduler, clockid_t clock, bool is_absolute,
                       std::size_t first) {
  const Time now = scheduler.agenda.now();
  if (!thread.deadline) {
    const auto wanted = thread.process.load<timespec>(thread.argument(first));
    const Time instant = instant_of(clock, wanted);
    thread.deadline = is_absolute ? instant : after(now, time_of(wanted));
  }
  if (now >= *thread.deadline) {
    thread.is_idle = !thread.has_waited;
    return Verdict::returns(0);
  }
  if (Scheduler::is_interrupted(thread)) {
    if (!is_absolute)
      thread.process.store_if_asked(thread.argument(first + 1),
                                    as_timespec(*thread.deadline - now));
    return Verdict::returns(-EINTR);
  }
  scheduler.block(thread, Thread::Wait::Sleep, *thread.deadline);
  return Verdict::waits();
}

// Linux runs the call only once a signal is pending, and then returns at once.
Verdict await_signal(Thread& thread, Scheduler& scheduler, std::uint64_t timeout) {
  const Time now = scheduler.agenda.now();
  if (!thread.deadline)
    thread.deadline =
        timeout != 0 ? after(now, time_of(thread.process.load<timespec>(timeout))) : kNever;
  thread.process.may_have_signal = true;  // it may have sent one to itself
  if (Scheduler::is_interrupted(thread)) return Verdict::runs();
  if (now >= *thread.deadline) {
    thread.is_idle = !thread.has_waited;
    return Verdict::returns(-EAGAIN);
  }
  scheduler.block(thread, Thread::Wait::Sleep, *thread.deadline);
  return Verdict::waits();
}

}  // namespace

Served serve_sleep(Thread& thread, Scheduler& scheduler) {
  switch (thread.call()) {
    case SYS_nanosleep:
      return sleep_on_clock(thread, scheduler, CLOCK_MONOTONIC, false, 0);
    case SYS_clock_nanosleep:
      return sleep_on_clock(thread, scheduler, thread.integer(0),
                            (thread.integer(1) & TIMER_ABSTIME) != 0, 2);
    case SYS_pause:
      return await_signal(thread, scheduler, 0);
    case SYS_rt_sigsuspend:
      thread.temporary_mask = thread.process.load<SignalSet>(thread.argument(0));
      return await_signal(thread, scheduler, 0);
    case SYS_rt_sigtimedwait:
      thread.awaited_signals = thread.process.load<SignalSet>(thread.argument(0));
      return await_signal(thread, scheduler, thread.argument(2));
    default:
      return std::nullopt;
  }
}

}  // namespace weft::launch
