#include <poll.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <system_error>
#include <thread>
#include <vector>

#include "weft/core/text.h"
#include "weft/mpi/archive.h"
#include "weft/simulation/simulation.h"
#include "weft/sweep/sweep.h"

namespace weft::sweep {
namespace {

using Running = std::map<std::size_t, simulation::ChildProcess>;

/// False if the system has no room for another process until one ends.
bool start(const Tasks& tasks, std::size_t task, Running& running) {
  try {
    running.try_emplace(task, [&] { return tasks.work(task); });
    return true;
  } catch (const std::system_error&) {
    if (running.empty()) throw;
    return false;
  }
}

void finish(const Tasks& tasks, std::size_t task, simulation::ChildProcess& child) {
  std::string text;
  try {
    text = child.finish();
  } catch (const std::runtime_error& error) {
    return tasks.on_death(task, error.what());
  }
  tasks.on_done(task, text);
}

void listen(const Tasks& tasks, Running& running) {
  std::vector<pollfd> pipes;
  for (const auto& [task, child] : running) pipes.push_back({child.pipe_end(), POLLIN, 0});
  if (poll(pipes.data(), pipes.size(), -1) < 0 && errno != EINTR)
    throw std::system_error(errno, std::generic_category(), "poll");
  auto entry = running.begin();
  for (const pollfd& pipe : pipes) {
    const auto current = entry++;
    if (pipe.revents == 0 || current->second.read_some()) continue;
    finish(tasks, current->first, current->second);
    running.erase(current);
  }
}

}  // namespace

std::size_t available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

void run_tasks(const Tasks& tasks, std::size_t at_once) {
  Running running;
  for (std::size_t next = 0; next < tasks.count || !running.empty(); listen(tasks, running)) {
    while (next < tasks.count && running.size() < at_once && start(tasks, next, running)) ++next;
  }
}

void Workers::run(const std::vector<GridPoint>& points,
                  const std::function<void(std::size_t, PointOutcome)>& on_end) const {
  Tasks tasks{.count = points.size()};
  tasks.work = [&](std::size_t task) {
    if (folder_ != nullptr) folder_->leave_lock_to_parent();
    return mpi::pack(run_point(*points[task].grid, points[task].index, build_, folder_));
  };
  tasks.on_done = [&](std::size_t task, const std::string& bytes) {
    on_end(task, mpi::unpack<PointOutcome>(bytes));
  };
  tasks.on_death = [&](std::size_t task, const std::string& cause) {
    on_end(task, {.record = {.status = results::PointStatus::Died, .error = printable(cause)}});
  };
  run_tasks(tasks, at_once_);
}

}  // namespace weft::sweep
