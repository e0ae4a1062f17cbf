#include "weft/launch/os/pace.h"

#include <sys/syscall.h>

#include "weft/driver/registers.h"
#include "weft/launch/os/scheduler.h"

namespace weft::launch {
namespace {

/// Idle calls in a row that cost no more than any other.
constexpr std::int64_t kExactIdleCalls = 16384;

/// A thread that only reads clocks runs ahead by one part in so many of its wait.
constexpr std::int64_t kClockRunAhead = 256;
constexpr Time kMaxRunAhead = 100_us;

/// Empty polls in a row that a thread really makes. After them it makes only a few each time that
/// it wakes.
constexpr std::int64_t kExactPolls = 10'000;
constexpr std::int64_t kFewPolls = 16;

Time cost_of_call(const Thread& thread, const scenario::Settings& settings) {
  const scenario::ProgramSettings& costs = settings.program;
  if (thread.stop == Thread::Stop::Counter || thread.call() == SYS_clock_gettime ||
      thread.call() == SYS_gettimeofday || thread.call() == SYS_time)
    return costs.clock_time;
  if (thread.call() != WEFT_SYSCALL) return costs.syscall_time;
  switch (thread.argument(0)) {
    case WEFT_CALL_DOORBELL:
      return thread.argument(2) == WEFT_REGISTER_SEND_DOORBELL ? settings.host.post_time
                                                               : costs.receive_time;
    case WEFT_CALL_TAKEN:
      return costs.poll_time;
    case WEFT_CALL_POLL:
    case WEFT_CALL_CLOCK:
      return 0_ps;  // the thread has charged itself
    default:
      return costs.syscall_time;
  }
}

// A thread that leaves its loop unasked does so late by at most this, which its clock can show.
Time poll_quantum(const Thread& thread) {
  const Time idle = thread.time - thread.idle_since;
  return thread.has_read_clock ? std::max(idle / 128, std::min<Time>(idle / 8, 200_ns)) : idle / 8;
}

bool has_polled_long(const Thread& thread, const scenario::ProgramSettings& costs, Time now) {
  return now - thread.idle_since > kExactPolls * costs.poll_time;
}

}  // namespace

void publish_clock(const Thread& thread, const scenario::ProgramSettings& costs, Time now,
                   Time quiet_until) {
  volatile weft_clock& page = *thread.process.host.clock;
  page.now = thread.time.count();
  page.clock_time = costs.measures_cpu() ? 0 : costs.clock_time.count();
  const Time run_ahead = std::min((thread.time - thread.idle_since) / kClockRunAhead, kMaxRunAhead);
  page.clock_limit = std::max(quiet_until, thread.time + run_ahead).count();
  page.poll_time = costs.poll_time.count();
  page.poll_limit = (has_polled_long(thread, costs, now) ? now : quiet_until).count();
  page.free_polls = thread.free_polls;
  page.has_read_clock = 0;
}

void read_clock(Thread& thread) {
  const volatile weft_clock& page = *thread.process.host.clock;
  thread.time = std::clamp(Time(page.now), thread.time, 2 * kEndOfTime);
  thread.free_polls = page.free_polls;
  thread.has_read_clock |= page.has_read_clock != 0;
}

void begin_call(Thread& thread, Thread::Stop stop, const scenario::Settings& settings) {
  thread.stop = stop;
  thread.has_waited = thread.is_idle = thread.writes_output = thread.stops_at_exit = false;
  thread.deadline.reset();
  thread.temporary_mask.reset();
  thread.awaited_signals = 0;
  thread.result.reset();
  Time cost = cost_of_call(thread, settings);
  if (cost > 0_ps) cost = std::max(cost, thread.idle_calls / kExactIdleCalls);
  thread.time += cost;
  thread.idle_calls += cost;
}

void note_work(Thread& thread, Time now) {
  thread.idle_since = thread.time = std::max(thread.time, now);
  thread.idle_calls = 0_ps;
  thread.has_read_clock = false;
  thread.free_polls = 0;
}

// The thread sleeps first, and makes the polls of that time afterwards, as memory has not changed.
// If it does change, the thread goes on from that instant, and has time to look at all of its
// queues.
bool serve_poll(Thread& thread, Scheduler& scheduler, const scenario::ProgramSettings& costs) {
  const Time now = scheduler.agenda.now();
  const GuestHost& host = thread.process.host;
  thread.is_idle = true;
  if (std::exchange(thread.changes_seen, host.changes) != host.changes ||
      now < thread.deadline.value_or(now) || Scheduler::is_interrupted(thread)) {
    thread.time = std::max(thread.time, now);
    thread.free_polls = 2 * thread.process.completion_queues;
    return true;
  }
  if (thread.deadline) {
    // Measured time would count the polls twice.
    const bool skips = costs.measures_cpu() || has_polled_long(thread, costs, now);
    if (skips)
      thread.time = std::max(
          thread.time, now - (kFewPolls + thread.process.completion_queues) * costs.poll_time);
    return true;
  }
  thread.deadline = now + poll_quantum(thread);
  scheduler.block(thread, Thread::Wait::Poll, *thread.deadline);
  return false;
}

}  // namespace weft::launch
