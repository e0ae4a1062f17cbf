#pragma once

#include "weft/sweep/sweep.h"

namespace weft::sweep {

/// Takes points' outcomes in any order, and makes a sweep that does not depend on it.
class Gatherer {
 public:
  explicit Gatherer(const Grid& grid);

  /// `row` is the point's place in the sweep.
  void add(std::size_t row, GridPoint point, PointOutcome outcome);

  /// Once every row is there: the sweep with its figures and groups, but no finding or notes.
  results::Sweep finish();

  /// By row.
  const std::vector<results::Measures>& measures() const { return measures_; }

 private:
  results::Sweep sweep_;
  std::vector<results::Measures> measures_;
  std::size_t config_row_ = Grid::kMaxPoints;
};

}  // namespace weft::sweep
