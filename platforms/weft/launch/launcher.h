#pragma once

#include <chrono>

#include "weft/cycle/simulate.h"

namespace weft::launch {

struct Rank {
  std::vector<std::string> words;
  std::string text;  ///< as the results give it
};

struct LaunchOptions {
  enum class Start : std::uint8_t {
    OneByOne,  ///< each rank has up to a second to get ready for the next
    Together,  ///< all have one second between them
    Mpirun
  };

  std::vector<Rank> ranks;  ///< for hosts 0, 1 and so on
  Start start = Start::OneByOne;
  bool prints_to_errors = false;

  /// How long, by the wall clock, programs may get nowhere; 0 is for ever.
  std::chrono::seconds timeout{10};
};

/// Returns in a child process, which is the first of new namespaces, and whose end is the end of
/// all that it has started. The caller waits, and exits as the child does. There must be only one
/// thread.
void enter_namespaces();

/// After that, runs programs on a scenario that was resolved for them.
results::Results run_programs(const plan::Scenario& scenario, const LaunchOptions& launch,
                              runtime::RunOptions options);

}  // namespace weft::launch
