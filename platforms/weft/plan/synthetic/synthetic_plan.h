#pragma once

#include <optional>

#include "weft/traffic/synthetic_traffic.h"

namespace weft::plan {

/// Synthetic traffic, and how it is measured.
struct SyntheticPlan {
  /// A measurement has at least so many sample periods.
  static constexpr std::int64_t kMinPeriods = 32;

  SyntheticTraffic traffic;
  std::vector<std::uint32_t> hosts;  ///< by rank

  std::uint64_t sources = 0;
  double bits_per_second = 0;     ///< that all sources' links carry
  double packets_per_second = 0;  ///< that all sources offer
  Time packet_time{0};            ///< at the first source
  Time unloaded{0};               ///< the mean latency of a packet that meets no other

  std::optional<Time> warm_up;  ///< absent if it is a quarter of the run, however long that is
  Time first_period{0};
  Time last_end{0};                 ///< the run ends with the period that reaches it
  std::optional<double> tolerance;  ///< absent if the duration is fixed
};

}  // namespace weft::plan
