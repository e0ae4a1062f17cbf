#pragma once

#include <chrono>

#include "weft/cycle/simulate.h"

namespace weft::launch {

struct LaunchOptions {
  std::vector<std::string> commands;  ///< for hosts 0, 1 and so on
  bool prints_to_errors = false;

  /// How long, by the wall clock, all programs may poll with nothing in flight; 0 is for ever.
  std::chrono::seconds stall_timeout{10};
};

/// Runs programs on a scenario that was resolved for them. No process of theirs outlasts the call.
results::Results run_programs(const plan::Scenario& scenario, const LaunchOptions& launch,
                              runtime::RunOptions options);

}  // namespace weft::launch
