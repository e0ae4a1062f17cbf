#pragma once

#include <map>

#include "weft/core/durations.h"

namespace weft::workload {

struct Interval {
  Time start = kNever;
  Time end{0};
};

/// One rank's part of a step, a request or a call, which is timed once all of its parts are in.
struct Part {
  Interval span;
  std::uint64_t parts = 1;   ///< how many parts the whole has
  std::uint64_t tokens = 0;  ///< the tokens of the whole
  bool follows = false;      ///< the whole starts no sooner than the one before it ended
};

/// What the ranks of a job, or of a collective, have achieved.
struct Tally {
  /// `number` identifies the whole. Those that follow each other must be numbered in order.
  void add(std::uint64_t number, const Part& part, std::uint64_t count = 1);

  /// Merges the tally of ranks that another process simulated.
  void absorb(const Tally& other);

  Durations times;  ///< of its steps, requests, flows, bursts or calls
  Time first_end = kNever;
  Time last_end{0};
  std::uint64_t tokens = 0;

  // Summed over ranks and steps, in picoseconds. For a collective, over its timed ranks.
  Uint128 computing = 0;
  Uint128 exposed = 0;

  std::map<std::uint64_t, std::pair<Part, std::uint64_t>> open;  ///< with the parts so far
};

}  // namespace weft::workload
