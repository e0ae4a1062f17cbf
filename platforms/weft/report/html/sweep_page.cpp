#include <charconv>
#include <cmath>
#include <set>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/report/html/page.h"
#include "weft/report/html/page_data.h"
#include "weft/results/sweep.h"

namespace weft::report {
namespace {

namespace json = boost::json;
using results::Sweep;

constexpr std::size_t kMaxGroups = 1000;
constexpr std::size_t kMaxSketches = 12;
constexpr std::size_t kMaxFailuresOnPage = 50;

double plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    throw ConfigError("not a number");
  return value;
}

/// A unit of web/units.js, and how a value is read into it.
struct Reading {
  const char* unit;
  double (*read)(std::string_view);
};

constexpr Reading kReadings[] = {
    {"number", plain_number},
    {"time", [](std::string_view text) { return to_ns(parse_time(text)); }},
    {"length",
     [](std::string_view text) { return 1e-3 * static_cast<double>(parse_millimetres(text)); }},
    {"size", [](std::string_view text) { return static_cast<double>(parse_size(text)); }},
    {"rate",
     [](std::string_view text) {
       return 1e-9 * static_cast<double>(parse_rate(text).bits_per_second);
     }},
    {"frequency",
     [](std::string_view text) { return static_cast<double>(parse_frequency(text).hertz); }},
    {"share", parse_fraction}};

/// The key's value in the resolved scenario, which always has its unit. Empty if it is not text.
std::string resolved_text(const json::object& config, std::string_view key) {
  const std::size_t dot = key.find('.');
  const json::value* value = config.if_contains(key.substr(0, dot));
  if (value != nullptr && value->is_object() && dot != std::string_view::npos)
    value = value->get_object().if_contains(key.substr(dot + 1));
  return value != nullptr && value->is_string() ? std::string(value->get_string()) : "";
}

/// The first reading that fits every value, and its numbers. The resolved value tells whether
/// "4096" is a size.
std::pair<json::value, std::vector<double>> quantities_of(const Sweep& sweep,
                                                          const Sweep::Axis& axis) {
  const std::string resolved = resolved_text(sweep.config, axis.key);
  for (const Reading& reading : kReadings) {
    try {
      if (!resolved.empty()) reading.read(resolved);
      std::vector<double> numbers;
      numbers.reserve(axis.values.size());
      for (const std::string& value : axis.values) numbers.push_back(reading.read(value));
      return {reading.unit, numbers};
    } catch (const ConfigError&) {
      continue;
    }
  }
  return {};
}

/// Of the values that the page's groups have.
json::object axis_data(const Sweep& sweep, std::size_t index, const std::set<std::size_t>& shown) {
  const Sweep::Axis& axis = sweep.axes[index];
  const auto [unit, all_numbers] = quantities_of(sweep, axis);
  std::set<std::string_view> used;
  for (const std::size_t group : shown) used.insert(sweep.groups[group].values[index]);
  json::array values;
  json::array numbers;
  for (std::size_t at = 0; at < axis.values.size(); ++at) {
    if (!used.contains(axis.values[at])) continue;
    values.emplace_back(axis.values[at]);
    if (!all_numbers.empty()) numbers.emplace_back(all_numbers[at]);
  }
  return {{"key", axis.key}, {"unit", unit}, {"values", values}, {"numbers", numbers}};
}

json::object figure_data(const Sweep::Figure& figure) {
  constexpr std::string_view kUnits[] = {"time", "bandwidth", "share", "number"};
  return {{"name", figure.name},
          {"label", figure.label},
          {"unit", kUnits[static_cast<int>(figure.unit)]},
          {"more_is_better", figure.more_is_better}};
}

/// The group's first complete point, or else its first.
const Sweep::Point& example_of(const Sweep& sweep, const Sweep::Group& group) {
  for (const std::size_t index : group.points) {
    if (sweep.points[index].status == results::PointStatus::Complete) return sweep.points[index];
  }
  return sweep.points[group.points.front()];
}

json::object group_data(const Sweep& sweep, std::size_t index, bool with_sketch) {
  const Sweep::Group& group = sweep.groups[index];
  json::array figures;
  for (const std::optional<Sweep::Spread>& spread : group.figures)
    figures.push_back(spread ? json::array{spread->mean, spread->min, spread->max} : json::value());
  const Sweep::Point& example = example_of(sweep, group);
  return {{"values", json::value_from(group.values)},
          {"points", group.points.size()},
          {"complete", group.complete},
          {"status", results::kPointStatusNames[static_cast<int>(example.status)]},
          {"is_best", sweep.best == index},
          {"figures", std::move(figures)},
          {"limit", json::value_from(group.limit)},
          {"file", example.results_file},
          {"sketch", with_sketch ? example.sketch : json::value()}};
}

json::object failures_data(const Sweep& sweep) {
  std::vector<const Sweep::Point*> failed;
  for (const Sweep::Point& point : sweep.points) {
    if (point.status != results::PointStatus::Complete) failed.push_back(&point);
  }
  return first_of(failed, kMaxFailuresOnPage, [](const Sweep::Point* point) {
    return json::object{{"values", json::value_from(point->values)},
                        {"seed", std::to_string(point->seed)},
                        {"status", results::kPointStatusNames[static_cast<int>(point->status)]},
                        {"error", point->error}};
  });
}

}  // namespace

std::string sweep_page(const Sweep& sweep) {
  const std::size_t count = std::min(sweep.groups.size(), kMaxGroups);
  std::set<std::size_t> shown;
  for (std::size_t index = 0; index < count; ++index) shown.insert(index);
  std::set<std::size_t> sketched;
  for (std::size_t index = 0; index < kMaxSketches && count > 0; ++index)
    sketched.insert(index * (count - 1) / (kMaxSketches - 1));
  if (sweep.best) {
    shown.insert(*sweep.best);
    sketched.insert(*sweep.best);
  }

  json::array axes;
  for (std::size_t index = 0; index < sweep.axes.size(); ++index)
    axes.push_back(axis_data(sweep, index, shown));
  json::array figures;
  for (const Sweep::Figure& figure : sweep.figures) figures.push_back(figure_data(figure));
  json::array groups;
  for (const std::size_t index : shown)
    groups.push_back(group_data(sweep, index, sketched.contains(index)));
  return html_page({{"page", sweep.is_comparison ? "comparison" : "sweep"},
                    {"name", sweep.scenario},
                    {"finding", sweep.finding},
                    {"notes", sentences_data(sweep.notes)},
                    {"seeds", sweep.seeds.size()},
                    {"points", sweep.points.size()},
                    {"axes", std::move(axes)},
                    {"figures", std::move(figures)},
                    {"headline", sweep.headline},
                    {"groups", std::move(groups)},
                    {"groups_left_out", sweep.groups.size() - shown.size()},
                    {"failures", failures_data(sweep)},
                    {"keys", keys_data(sweep.config)}});
}

}  // namespace weft::report
