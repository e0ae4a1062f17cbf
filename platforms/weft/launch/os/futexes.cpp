#include <linux/futex.h>

#include <algorithm>
#include <climits>

#include "weft/launch/os/calls.h"
#include "weft/launch/os/clocks.h"

namespace weft::launch {
namespace {

bool sleeps_on_futex(const Thread& thread) {
  return thread.wait == Thread::Wait::Futex && !thread.result;
}

bool has_new_value(const Thread& thread) {
  std::uint32_t value = 0;
  return !thread.process.try_read(thread.futex_address,
                                  std::as_writable_bytes(std::span(&value, 1))) ||
         value != thread.futex_value;
}

Verdict wait_on_futex(Thread& thread, Scheduler& scheduler, bool is_absolute) {
  static std::uint64_t tickets = 0;
  const Time now = scheduler.agenda.now();
  const int operation = thread.integer(1);
  if (!thread.deadline) {
    thread.deadline = kNever;
    if (thread.argument(3) != 0) {
      const auto timeout = thread.process.load<timespec>(thread.argument(3));
      const clockid_t clock =
          (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
      thread.deadline = is_absolute ? instant_of(clock, timeout) : after(now, time_of(timeout));
    }
    thread.futex_address = thread.argument(0);
    thread.futex_value = static_cast<std::uint32_t>(thread.argument(2));
    thread.futex_bits =
        is_absolute ? static_cast<std::uint32_t>(thread.argument(5)) : FUTEX_BITSET_MATCH_ANY;
    thread.futex_is_shared = (operation & FUTEX_PRIVATE_FLAG) == 0;
    thread.futex_ticket = ++tickets;
    if (thread.process.load<std::uint32_t>(thread.futex_address) != thread.futex_value)
      return Verdict::returns(-EAGAIN);
  }
  if (now >= *thread.deadline) return Verdict::returns(-ETIMEDOUT);
  if (Scheduler::is_interrupted(thread)) return Verdict::runs();
  scheduler.block(thread, Thread::Wait::Futex, *thread.deadline);
  return Verdict::waits();
}

void end_futex_wait(Thread& thread, Scheduler& scheduler, Time wake_time) {
  thread.result = 0;
  scheduler.wake(thread, wake_time);
}

// Another process may have the word at another address. Waking too many is allowed, so all of those
// that wait at the same place in a page are woken.
int wake_on_futex(const Thread& waker, Scheduler& scheduler, Time wake_time, std::uint64_t address,
                  int count, std::uint32_t bits) {
  const bool is_shared = (waker.integer(1) & FUTEX_PRIVATE_FLAG) == 0;
  std::vector<Thread*> own;
  for (Thread* const thread : waker.process.threads) {
    if (sleeps_on_futex(*thread) && thread->futex_address == address &&
        (thread->futex_bits & bits) != 0)
      own.push_back(thread);
  }
  std::ranges::sort(own, {}, &Thread::futex_ticket);
  own.resize(std::min<std::size_t>(own.size(), std::max(count, 1)));
  if (is_shared) {
    scheduler.for_each_thread([&](Thread& thread) {
      if (&thread.process != &waker.process && sleeps_on_futex(thread) && thread.futex_is_shared &&
          thread.futex_address % PAGE_SIZE == address % PAGE_SIZE)
        own.push_back(&thread);
    });
  }
  for (Thread* const thread : own) end_futex_wait(*thread, scheduler, wake_time);
  return std::min(static_cast<int>(own.size()), std::max(count, 1));
}

}  // namespace

Verdict serve_futex(Thread& thread, Scheduler& scheduler, Time wake_time) {
  const auto wake = [&](std::uint64_t address, int count,
                        std::uint32_t bits = FUTEX_BITSET_MATCH_ANY) {
    return wake_on_futex(thread, scheduler, wake_time, address, count, bits);
  };
  switch (thread.integer(1) & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
      return wait_on_futex(thread, scheduler, false);
    case FUTEX_WAIT_BITSET:
      return wait_on_futex(thread, scheduler, true);
    case FUTEX_WAKE:
      return Verdict::returns(wake(thread.argument(0), thread.integer(2)));
    case FUTEX_WAKE_BITSET:
      return Verdict::returns(wake(thread.argument(0), thread.integer(2),
                                   static_cast<std::uint32_t>(thread.argument(5))));
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE:
      return Verdict::returns(wake(thread.argument(0), INT_MAX));
    case FUTEX_WAKE_OP:
      wake(thread.argument(0), INT_MAX);
      wake(thread.argument(4), INT_MAX);
      return Verdict::runs();
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2:
    case FUTEX_WAIT_REQUEUE_PI:
      if (thread.argument(3) != 0)
        throw UnservedClock{"a timed wait for a priority-inheriting mutex"};
      return Verdict::runs();
    default:
      return Verdict::runs();
  }
}

void review_futexes(const GuestHost& host, Scheduler& scheduler, Time wake_time) {
  for (Thread* const thread : host.threads) {
    if (sleeps_on_futex(*thread) && thread->futex_is_shared && has_new_value(*thread))
      end_futex_wait(*thread, scheduler, wake_time);
  }
}

}  // namespace weft::launch
