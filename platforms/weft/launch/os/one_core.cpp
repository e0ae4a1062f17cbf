#include "weft/launch/os/one_core.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>

namespace weft::launch {

// Runs keep off each other's cores by a lock on the core's folder.
OneCore::OneCore() {
  sched_getaffinity(0, sizeof allowed_, &allowed_);
  const int current = sched_getcpu();
  int chosen = current;
  for (int step = 0; step < CPU_SETSIZE && !claim_; ++step) {
    const int core = (current + step) % CPU_SETSIZE;
    if (!CPU_ISSET(core, &allowed_)) continue;
    File folder(
        open(("/sys/devices/system/cpu/cpu" + std::to_string(core)).c_str(), O_RDONLY | O_CLOEXEC));
    if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0) continue;
    claim_ = std::move(folder);
    chosen = core;
  }
  cpu_set_t one{};
  CPU_SET(chosen, &one);
  sched_setaffinity(0, sizeof one, &one);
}

Verdict OneCore::serve_affinity(const Thread& thread) const {
  if (thread.call() == SYS_sched_setaffinity) return Verdict::returns(0);
  const std::size_t bytes = std::min<std::size_t>(thread.argument(1), sizeof allowed_);
  thread.process.write(thread.argument(2), std::as_bytes(std::span(&allowed_, 1)).first(bytes));
  return Verdict::returns(static_cast<std::int64_t>(bytes));
}

}  // namespace weft::launch
