#pragma once

#include <sched.h>

#include "weft/launch/os/calls.h"

namespace weft::launch {

/// Keeps Weft and its programs on one of the machine's cores. Only one thread runs at a time, and
/// handing over is quicker there.
class OneCore {
 public:
  OneCore();

  /// Programs see all the cores that Weft was given, and cannot move.
  Verdict serve_affinity(const Thread& thread) const;

 private:
  cpu_set_t allowed_{};
  File claim_;
};

}  // namespace weft::launch
