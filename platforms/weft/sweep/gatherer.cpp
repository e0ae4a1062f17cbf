#include "weft/sweep/gatherer.h"

#include <boost/json/parse.hpp>
#include <set>

#include "weft/core/text.h"

namespace weft::sweep {

boost::json::object PointOutcome::parsed_config() const {
  if (config.empty()) return {};
  boost::json::parse_options options;
  options.allow_invalid_utf8 = true;  // in a file's name
  return boost::json::parse(config, {}, options).as_object();
}

Gatherer::Gatherer(const Grid& grid) {
  sweep_.scenario = printable(std::filesystem::path(grid.base().name()).filename().string());
  sweep_.axes = grid.axes();
}

void Gatherer::add(std::size_t row, GridPoint point, PointOutcome outcome) {
  if (!outcome.config.empty() && row < config_row_) {
    config_row_ = row;
    sweep_.config = outcome.parsed_config();
  }
  measures_.resize(std::max(measures_.size(), row + 1));
  sweep_.points.resize(measures_.size());
  PointRecord& record = outcome.record;
  measures_[row] = std::move(record.measures);
  sweep_.points[row] = {.values = point.grid->values(point.index),
                        .seed = point.grid->seed(point.index),
                        .status = record.status,
                        .error = std::move(record.error),
                        .limit = std::move(record.limit),
                        .results_file = std::move(outcome.results_file),
                        .sketch = boost::json::parse(record.sketch)};
}

results::Sweep Gatherer::finish() {
  std::set<std::uint64_t> seen;
  for (const results::Sweep::Point& point : sweep_.points) {
    if (seen.insert(point.seed).second) sweep_.seeds.push_back(point.seed);
  }
  add_figures(sweep_, measures_);
  add_groups(sweep_);
  return std::move(sweep_);
}

}  // namespace weft::sweep
