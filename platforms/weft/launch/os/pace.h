#pragma once

#include "weft/launch/os/process.h"
#include "weft/scenario/settings.h"

/// The rule by which a thread's own work takes simulated time, and by which a long wait takes few
/// turns.
namespace weft::launch {

class Scheduler;

/// Before and after a thread's turn, in which it reads clocks and polls by the shared page.
void publish_clock(const Thread& thread, const scenario::ProgramSettings& costs, Time now,
                   Time quiet_until);
void read_clock(Thread& thread);

/// Charges the thread for the call or the instruction at which it has stopped.
void begin_call(Thread& thread, Thread::Stop stop, const scenario::Settings& settings);

/// The thread has done more than wait.
void note_work(Thread& thread, Time now);

/// Serves WEFT_CALL_POLL. False if the thread now waits.
bool serve_poll(Thread& thread, Scheduler& scheduler, const scenario::ProgramSettings& costs);

}  // namespace weft::launch
