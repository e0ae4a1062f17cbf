#include <cmath>

#include "weft/core/text.h"
#include "weft/results/json.h"
#include "weft/results/sweep.h"

namespace weft::results {
namespace {

namespace json = boost::json;

json::value text_or_null(const std::string& text) {
  return text.empty() ? json::value() : json::value(text);
}

/// Counts have no decimal point.
json::value number_json(const Sweep::Figure& figure, double value) {
  const bool is_count = figure.unit == Sweep::Figure::Unit::Number && value == std::floor(value) &&
                        std::abs(value) < 0x1p53;
  return is_count ? json::value(static_cast<std::int64_t>(value)) : json::value(value);
}

json::object values_json(const Sweep& sweep, const std::vector<std::string>& values) {
  json::object all;
  for (std::size_t axis = 0; axis < values.size(); ++axis)
    all[sweep.axes[axis].key] = printable(values[axis]);
  return all;
}

json::object point_json(const Sweep& sweep, const Sweep::Point& point) {
  json::object figures;
  for (std::size_t index = 0; index < sweep.figures.size(); ++index) {
    if (const auto& value = point.figures[index])
      figures[sweep.figures[index].name] = number_json(sweep.figures[index], *value);
  }
  return {{"values", values_json(sweep, point.values)},
          {"seed", point.seed},
          {"status", std::string(kPointStatusNames[static_cast<std::size_t>(point.status)])},
          {"error", text_or_null(point.error)},
          {"figures", std::move(figures)},
          {"limit", json::value_from(point.limit)},
          {"results", text_or_null(point.results_file)}};
}

json::object group_json(const Sweep& sweep, const Sweep::Group& group) {
  json::object figures;
  for (std::size_t index = 0; index < sweep.figures.size(); ++index) {
    const auto& spread = group.figures[index];
    if (!spread) continue;
    figures[sweep.figures[index].name] =
        json::object{{"mean", spread->mean},
                     {"min", spread->min},
                     {"max", spread->max},
                     {"stddev", json::value_from(spread->deviation)}};
  }
  return {{"values", values_json(sweep, group.values)},
          {"seeds", group.points.size()},
          {"complete", group.complete},
          {"error", text_or_null(group.error)},
          {"figures", std::move(figures)},
          {"limit", json::value_from(group.limit)}};
}

}  // namespace

json::object sweep_json(const Sweep& sweep) {
  json::object varied;
  for (const Sweep::Axis& axis : sweep.axes) {
    json::array& values = varied[axis.key].emplace_array();
    for (const std::string& value : axis.values) values.emplace_back(printable(value));
  }
  json::array points;
  for (const Sweep::Point& point : sweep.points) points.push_back(point_json(sweep, point));
  json::array groups;
  for (const Sweep::Group& group : sweep.groups) groups.push_back(group_json(sweep, group));
  return {{"format", kSweepFormat},
          {"status", sweep.failed_points() == 0 ? "complete" : "failed"},
          {"scenario", sweep.scenario},
          {"finding", sweep.finding},
          {"notes", json::value_from(sweep.notes)},
          {"headline", sweep.figures[sweep.headline].name},
          {"best", json::value_from(sweep.best)},
          {"varied", std::move(varied)},
          {"seeds", json::value_from(sweep.seeds)},
          {"groups", std::move(groups)},
          {"points", std::move(points)},
          {"config", sweep.config}};
}

}  // namespace weft::results
