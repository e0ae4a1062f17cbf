#pragma once

#include <map>

#include "weft/core/units.h"

namespace weft::workload {

/// A histogram of durations in bounded memory. No result depends on the order of adding.
class Durations {
 public:
  void add(Time time);
  void absorb(const Durations& other);

  std::uint64_t count() const { return count_; }

  /// These need a count above 0.
  Time mean() const { return Time(static_cast<std::int64_t>(sum_ / count_)); }
  Time max() const { return max_; }

  /// The smallest duration that this share of the samples do not exceed, or up to 0.1% more.
  Time quantile(double share) const;

  template <class Archive>
  void carry(Archive& archive) {
    archive(counts_, count_, sum_, max_);
  }

 private:
  std::map<Time, std::uint64_t> counts_;  // by the top of each bin
  std::uint64_t count_ = 0;
  Uint128 sum_ = 0;
  Time max_{0};
};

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
