#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "weft/core/text.h"
#include "weft/results/sweep.h"

namespace weft::results {
namespace {

std::optional<Sweep::Spread> spread_of(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  const auto [min, max] = std::minmax_element(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  // Clamped, so that rounding never gives equal values a spread.
  const double mean =
      std::clamp(std::accumulate(values.begin(), values.end(), 0.0) / count, *min, *max);
  Sweep::Spread spread{mean, *min, *max};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  if (values.size() > 1) spread.deviation = std::sqrt(squares / (count - 1));
  return spread;
}

std::optional<Limit> commonest_limit(const std::vector<const Sweep::Point*>& points) {
  std::map<std::string, std::size_t> counts;
  for (const Sweep::Point* point : points) {
    if (point->limit) ++counts[point->limit->resource];
  }
  std::optional<Limit> commonest;
  for (const Sweep::Point* point : points) {
    if (point->limit &&
        (!commonest || counts[point->limit->resource] > counts[commonest->resource]))
      commonest = point->limit;
  }
  return commonest;
}

void summarise(const Sweep& sweep, Sweep::Group& group) {
  std::vector<const Sweep::Point*> complete;
  for (const std::size_t index : group.points) {
    const Sweep::Point& point = sweep.points[index];
    if (point.status == PointStatus::Complete) complete.push_back(&point);
    if (group.error.empty()) group.error = point.error;
  }
  group.complete = complete.size();
  group.limit = commonest_limit(complete);
  for (std::size_t figure = 0; figure < sweep.figures.size(); ++figure) {
    std::vector<double> values;
    for (const Sweep::Point* point : complete) {
      if (const auto& value = point->figures[figure]) values.push_back(*value);
    }
    group.figures.push_back(spread_of(values));
  }
}

}  // namespace

void add_groups(Sweep& sweep) {
  for (std::size_t index = 0; index < sweep.points.size(); ++index) {
    if (sweep.groups.empty() || sweep.groups.back().values != sweep.points[index].values)
      sweep.groups.push_back({.values = sweep.points[index].values});
    sweep.groups.back().points.push_back(index);
  }
  const double sign = sweep.figures[sweep.headline].more_is_better ? 1 : -1;
  double best = 0;
  for (std::size_t index = 0; index < sweep.groups.size(); ++index) {
    Sweep::Group& group = sweep.groups[index];
    summarise(sweep, group);
    const auto& headline = group.figures[sweep.headline];
    // A group with a failed seed cannot be the best, as that seed may have been its worst.
    if (!headline || group.complete < group.points.size()) continue;
    if (sweep.best && sign * headline->mean <= best) continue;
    sweep.best = index;
    best = sign * headline->mean;
  }
}

std::string label_of(const std::vector<Sweep::Axis>& axes, const std::vector<std::string>& values) {
  constexpr std::size_t kLongestValue = 60;
  std::string text;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    text += (axis == 0 ? "" : ", ") + axes[axis].key + "=";
    text += values[axis].size() <= kLongestValue ? values[axis] : quote(values[axis]);
  }
  return printable(text);
}

}  // namespace weft::results
