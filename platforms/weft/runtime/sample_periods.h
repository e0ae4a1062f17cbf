#pragma once

#include "weft/plan/synthetic/synthetic_plan.h"
#include "weft/results/results.h"
#include "weft/traffic/traffic_counters.h"

namespace weft::runtime {

/// The whole fabric under synthetic traffic, at one time. Counts are from time 0.
struct TrafficReading {
  Time time{0};
  TrafficCounters counters;
  std::uint64_t backlog = 0;  ///< packets in the sources' queues
  std::uint64_t drops = 0;    ///< for any reason, trimmed packets included
  std::uint64_t losses = 0;   ///< those of them that errors and faults caused
  Durations latencies;        ///< since the reading before
};

/// Measures synthetic traffic by the method of batch means, and decides when it has run for long
/// enough. Periods are merged in pairs as the run goes on, so each grows with it.
class SamplePeriods {
 public:
  explicit SamplePeriods(const plan::SyntheticPlan& plan)
      : plan_(plan), period_(plan.first_period), next_(plan.warm_up.value_or(0_ps)) {}

  /// When the next reading is due, or kNever once the measurement has ended.
  Time next() const { return next_; }
  void add(TrafficReading reading);

  /// Absent until the measurement has ended.
  const std::optional<results::Synthetic>& result() const { return result_; }

 private:
  results::Synthetic evaluate() const;
  void merge_pairs();

  const plan::SyntheticPlan& plan_;
  Time period_;
  Time next_;
  std::vector<TrafficReading> readings_;  // at the start, and at the end of each period
  std::optional<results::Synthetic> result_;
};

}  // namespace weft::runtime
