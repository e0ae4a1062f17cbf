#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "weft/launch/rank_process.h"

namespace weft::launch {
namespace {

/// Calls visit(id, state, parent) for each process or thread in a folder of /proc.
template <class Visit>
void for_each_status(const std::string& folder, Visit visit) {
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; !gone && entry != end;
       entry.increment(gone)) {
    const pid_t id = std::atoi(entry->path().filename().c_str());
    std::string line;
    if (id <= 0 || !std::getline(std::ifstream(entry->path() / "stat"), line, '\0')) continue;
    std::istringstream after_name(line.substr(line.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (after_name >> state >> parent) visit(id, state, parent);
  }
}

}  // namespace

Activity activity_of(pid_t process) {
  Activity max = Activity::Asleep;
  for_each_status("/proc/" + std::to_string(process) + "/task",
                  [&](pid_t /*id*/, char state, pid_t /*parent*/) {
                    if (state == 'R' || state == 'D') max = std::max(max, Activity::Runnable);
                    if (state == 'T' || state == 't') max = Activity::Stopped;
                  });
  return max;
}

std::chrono::nanoseconds processor_time_of(pid_t process) {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

std::vector<pid_t> children_of(pid_t process) {
  std::vector<pid_t> children;
  for_each_status("/proc", [&](pid_t id, char /*state*/, pid_t parent) {
    if (parent == process) children.push_back(id);
  });
  return children;
}

}  // namespace weft::launch
