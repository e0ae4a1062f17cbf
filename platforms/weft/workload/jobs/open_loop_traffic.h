#pragma once

#include <cstdint>
#include <vector>

#include "weft/workload/jobs/job.h"

namespace weft::workload {

/// A cumulative distribution, linear between its points. Neither column falls, and the last
/// probability is 1. All that lies below the first point is at its size.
struct SizeDistribution {
  struct Point {
    double bytes = 0;
    double probability = 0;
  };

  std::vector<Point> points;

  double mean() const;

  /// Maps a uniform draw from [0, 1) to a size of at least one byte.
  std::uint64_t size_at(double draw) const;
};

/// Each rank starts flows as a Poisson process, to other ranks chosen evenly.
struct Background {
  SizeDistribution sizes;
  std::vector<double> bytes_a_second;  ///< that each rank offers
  Time duration{0};
};

/// The first ranks each write to one of the last `stores`, all at once and again at each interval.
struct Checkpoints {
  std::uint32_t writers = 0;
  std::uint32_t stores = 0;
  std::uint64_t bytes = 0;
  std::uint64_t bursts = 1;
  Time interval{0};
};

std::shared_ptr<const Activity> make_background(Background background);
std::shared_ptr<const Activity> make_checkpoints(const Checkpoints& checkpoints);

}  // namespace weft::workload
