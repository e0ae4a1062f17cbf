#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "weft/runtime/run_options.h"

namespace weft::simulation {

/// Simulates the scenario once, with the timing that it asks for.
results::Results simulate_with_progress(const plan::Scenario& scenario, runtime::RunOptions options,
                                        const std::string& label = {});

/// A scenario's only collective in a moment: by loose timing, and from a few of its loops.
results::Collective estimate(plan::Scenario scenario);

/// Simulates as `weft run` does: each job alone if the scenario asks, and then the whole. `label`
/// names the run in its lines of progress.
results::Results run_scenario(plan::Scenario& scenario, runtime::RunOptions options,
                              const std::string& label = {});

/// Work in a copy of this process, because SystemC elaborates once in a process. The child never
/// outlives this object, or this process.
class ChildProcess {
 public:
  /// Throws std::system_error if no process can be started.
  explicit ChildProcess(const std::function<std::string()>& work);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// For poll(): ready when read_some() would not wait.
  int pipe_end() const { return pipe_end_; }

  /// False once the child has sent all that it will.
  bool read_some();

  /// Waits for the work's text, which is not empty. Throws std::runtime_error if the work threw or
  /// the child died.
  std::string finish();

 private:
  int reap();

  pid_t id_ = 0;
  int pipe_end_ = -1;
  std::string text_;
};

inline std::string in_child_process(const std::function<std::string()>& work) {
  return ChildProcess(work).finish();
}

}  // namespace weft::simulation
