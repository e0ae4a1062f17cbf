#pragma once

#include <array>
#include <map>
#include <vector>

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

/// A kind of parallelism.
enum class Axis : std::uint8_t { Tensor, Context, Expert, Data, Pipeline };
inline constexpr std::string_view kAxisNames[] = {"tensor", "context", "expert", "data",
                                                  "pipeline"};

/// What a pipeline stage did for a while.
struct StageSpan {
  enum class Kind : std::uint8_t { Forward, Backward, Passes, Optimiser };
  static constexpr std::string_view kKindNames[] = {"forward", "backward", "passes", "optimiser"};

  std::uint32_t stage = 0;
  Time start{0};
  Time end{0};
  Kind kind = Kind::Forward;

  auto operator<=>(const StageSpan&) const = default;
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

  // Of training.
  std::array<Uint128, std::size(kAxisNames)> exposed_by_axis{};
  std::vector<StageSpan> timeline;  ///< of its first step
  std::uint64_t folded_bytes = 0;   ///< that its folded calls have stood for

  // Of serving.
  Durations token_times;  ///< from one of a request's tokens to the next
  Durations request_times;
  Uint128 batched = 0;  ///< the picoseconds that requests have spent in batches that decode

  std::map<std::uint64_t, std::pair<Part, std::uint64_t>> open;  ///< with the parts so far
};

}  // namespace weft::workload
