#pragma once

#include <string>

#include "weft/core/units.h"

namespace weft {
class Parameters;
}

namespace weft::scenario {

/// What the work of a program under `weft launch` costs.
struct ProgramSettings {
  Time receive_time = 20_ns;
  Time poll_time = 10_ns;
  Time clock_time = 10_ns;
  Time syscall_time = 200_ns;
  Time wake_time = 2_us;
  std::string cpu_time = "none";

  bool measures_cpu() const { return cpu_time == "measured"; }

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
