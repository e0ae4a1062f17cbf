#pragma once

#include "weft/search/optimiser.h"
#include "weft/search/varied_key.h"
#include "weft/sweep/grid.h"

namespace weft::search {

struct Aim {
  Metric metric;
  bool maximises = false;
};

struct Requirement {
  static constexpr std::size_t kMax = 24;

  Metric metric;
  std::string relation;  ///< <=, <, >=, > or ==
  double limit = 0;
  std::optional<double> times_best;  ///< if its limit is a multiple of the best that any design has

  bool is_met_by(double value) const {
    if (value == limit) return relation.ends_with('=');
    return relation.starts_with(value < limit ? '<' : '>');
  }
  std::string text() const { return metric.name + relation + metric.format(limit); }
};

/// What a search is asked.
struct Problem {
  /// Takes the options as they were typed; an aim is a name, and whether to maximise it. Throws
  /// InputError for whatever is wrong with them or with the file.
  Problem(const std::string& file, const sweep::GridOptions& options,
          const std::vector<std::pair<std::string, bool>>& named_aims,
          const std::vector<std::string>& required);

  sweep::Grid grid;  ///< in which a range is still one value
  std::vector<VariedKey> keys;
  std::vector<Aim> aims;
  std::vector<Requirement> requirements;
  Space space;

  void set_aims(std::vector<Aim> wanted);

  std::vector<std::string> values(const Design& design) const;

  /// Such as "switch.buffer=2MiB, link.rate=400G".
  std::string label(const Design& design) const {
    return results::label_of(grid.axes(), values(design));
  }
};

}  // namespace weft::search
