#include "weft/search/metric.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft::search {
namespace {

template <class Whole>
Metric whole_metric(Whole (*parse)(std::string_view), std::string (*format)(Whole)) {
  return {.parse =
              [parse](std::string_view text) {
                return static_cast<double>(std::bit_cast<std::uint64_t>(parse(text)));
              },
          .format = [format](double value) { return format(Whole(std::llround(value))); }};
}

std::string plain(double value) { return fmt::format("{:.12g}", value); }

Metric on_page(Metric metric, std::string_view unit, double scale = 1) {
  metric.page_unit = unit;
  metric.page_scale = scale;
  return metric;
}

std::optional<Metric> metric_of_unit(std::string_view unit) {
  if (unit == "count")
    return whole_metric<std::uint64_t>(parse_count, [](auto n) { return std::to_string(n); });
  if (unit == "size") return on_page(whole_metric(parse_size, format_size), "size");
  if (unit == "time") return on_page(whole_metric(parse_time, format_time), "time", 1e-3);
  if (unit == "rate") return on_page(whole_metric(parse_rate, format_rate), "rate", 1e-9);
  if (unit == "frequency")
    return on_page(whole_metric(parse_frequency, format_frequency), "frequency");
  if (unit == "length")
    return on_page(whole_metric(parse_millimetres, format_millimetres), "length", 1e-3);
  if (unit == "number") return Metric{.parse = parse_fraction, .format = plain};
  return std::nullopt;
}

/// A column's name ends in its unit. This is how many of a key's units make one of those.
struct ColumnUnit {
  std::string_view suffix;
  std::string_view key_unit;
  double size;
};

constexpr ColumnUnit kColumnUnits[] = {{"ns", "time", 1e3},
                                       {"GBps", "rate", 8e9},
                                       {"Gbps", "rate", 1e9},
                                       {"bytes", "size", 1},
                                       {"bits", "size", 0.125}};

/// A bare number is in the column's own unit, which may also be written, as in 500W.
double parse_cell(std::string_view text, const std::string& suffix) {
  text = trim(text);
  const auto* const unit = std::ranges::find(kColumnUnits, suffix, &ColumnUnit::suffix);
  if (unit != std::end(kColumnUnits) && text.find_first_not_of("0123456789.e+-_") != text.npos)
    return metric_of_unit(unit->key_unit).value().parse(text) / unit->size;
  if (lower_case(text).ends_with(lower_case(suffix))) text.remove_suffix(suffix.size());
  return parse_fraction(text);
}

}  // namespace

std::optional<Metric> key_metric(const Parameter& key) {
  std::optional<Metric> metric = metric_of_unit(key.unit);
  if (!metric) return std::nullopt;
  metric->name = key.key;
  metric->is_key = true;
  return metric;
}

Metric column_metric(const results::Sweep::Figure& column) {
  constexpr std::string_view kPageUnits[] = {"time", "bandwidth", "share", "number"};
  const std::string suffix = column.name.substr(column.name.rfind('_') + 1);
  const bool is_time = column.unit == results::Sweep::Figure::Unit::Nanoseconds;
  return {
      .name = column.name,
      .parse = [suffix](std::string_view text) { return parse_cell(text, suffix); },
      .format =
          [is_time](double value) {
            // Six digits, as of any other figure.
            if (is_time)
              return format_time(Time(std::llround(std::stod(fmt::format("{:.6g}", value)) * 1e3)));
            return value == std::floor(value) ? fmt::format("{:.0f}", value)
                                              : fmt::format("{:.6g}", value);
          },
      .page_unit = kPageUnits[static_cast<int>(column.unit)]};
}

}  // namespace weft::search
