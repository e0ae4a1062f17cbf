#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <vector>

#include "weft/launch/file.h"

namespace weft::launch {

/// A shell command, under a keeper process that ends all that the command has started: when the
/// command ends, when this object does, or when Weft itself dies.
class RankProcess {
 public:
  /// The command inherits `channel`, and `library` is loaded into each of its programs.
  RankProcess(const std::string& command, const File& channel, const File& library,
              bool prints_to_errors);
  RankProcess(const RankProcess&) = delete;
  RankProcess& operator=(const RankProcess&) = delete;
  ~RankProcess();

  /// Readable once the command has ended and nothing of it is left.
  int end_signal() const { return leash_.get(); }

  /// Call this once it has ended. After a signal, the status is 128 plus its number.
  int exit_status() const;

 private:
  File leash_;
  pid_t keeper_ = 0;
};

/// The stand-in for libibverbs, as a file in memory.
File verbs_library();

// What Linux tells of other processes.

enum class Activity : std::uint8_t { Asleep, Runnable, Stopped };

/// The state of the process's most active thread. A process that has ended counts as asleep.
Activity activity_of(pid_t process);
std::chrono::nanoseconds processor_time_of(pid_t process);
std::vector<pid_t> children_of(pid_t process);

}  // namespace weft::launch
