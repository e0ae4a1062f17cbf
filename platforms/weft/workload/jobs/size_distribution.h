#pragma once

#include <cstdint>
#include <vector>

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

}  // namespace weft::workload
