#pragma once

#include <functional>
#include <string>

/// Runs the points of a sweep in child processes, each of which returns its outcome as bytes.
namespace weft::sweep {

struct Tasks {
  std::size_t count = 0;

  /// Called in a process of its own.
  std::function<std::string(std::size_t)> work;

  /// One of these is called in this process for each task, in the order that they end.
  std::function<void(std::size_t, const std::string& text)> on_done;
  std::function<void(std::size_t, const std::string& cause)> on_death;
};

/// The cores that this process may run on.
std::size_t available_cores();

/// Starts the tasks in order, on this machine.
void run_tasks(const Tasks& tasks, std::size_t at_once);

}  // namespace weft::sweep
