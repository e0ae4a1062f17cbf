#pragma once

#include <sys/types.h>

#include <chrono>
#include <vector>

/// What Linux tells of other processes.
namespace weft::launch {

enum class Activity : std::uint8_t { Asleep, Runnable, Stopped };

/// The state of the process's most active thread. A process that has ended counts as asleep.
Activity activity_of(pid_t process);
std::chrono::nanoseconds processor_time_of(pid_t process);
std::vector<pid_t> children_of(pid_t process);

}  // namespace weft::launch
