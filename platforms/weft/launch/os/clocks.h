#pragma once

#include <sys/time.h>

#include "weft/launch/os/process.h"

/// Every way in which a program can ask the time.
namespace weft::launch {

inline constexpr Time kCounterPeriod = 400_ps;

/// These throw CallError for a value that Linux refuses, and give kNever for one past kEndOfTime.
Time time_of(const timespec& value);
Time time_of(const timeval& value);

timespec as_timespec(Time time);
timeval as_timeval(Time time);

/// A wait's end, which may be kNever.
Time after(Time start, Time length);

/// The instant at which a clock shows this. Throws CallError for a clock that cannot be waited on.
Time instant_of(clockid_t clock, const timespec& value);

/// Serves the thread's call, if it is one that reads or sets a clock.
std::optional<std::int64_t> serve_clock_call(Thread& thread, Time now);

/// Whether the thread has faulted at RDTSC or RDTSCP, which serve_counter() then carries out.
bool is_at_counter(Thread& thread);
void serve_counter(Thread& thread);

/// Turns the clocks of a new program's vDSO into system calls.
void redirect_vdso(const Process& process);

}  // namespace weft::launch
