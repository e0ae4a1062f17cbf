#pragma once

#include "weft/launch/os/process.h"

/// Tells a thread that waits for a word of memory from one that computes.
namespace weft::launch {

using Spin = std::optional<WatchedWords>;

/// Steps a stopped thread, which has run for `computed` without a call. It spins if it is in a loop
/// that only a change to memory can end; or, after a while, in one that has a bound but also tests
/// a word that a NIC may write. `step` gives false if the thread has stopped for another reason.
Spin find_spin(Thread& thread, std::chrono::nanoseconds computed, const std::function<bool()>& step,
               const std::function<bool(std::uint64_t)>& nic_may_write);

bool has_changed(const Process& process, const WatchedWords& words);

}  // namespace weft::launch
