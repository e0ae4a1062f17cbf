#pragma once

#include <functional>
#include <optional>
#include <string>

#include "weft/core/parameters.h"
#include "weft/results/sweep.h"

namespace weft::search {

/// A number that a design has: the value of a key, or a column of sweep.csv.
struct Metric {
  std::string name;
  bool is_key = false;
  std::function<double(std::string_view)> parse;  ///< throws ConfigError
  std::function<std::string(double)> format;      ///< exact for a key, so that --set can take it

  std::string_view page_unit = "number";  ///< a unit of web/units.js
  double page_scale = 1;                  ///< to that unit
};

/// Absent if the key's values are not numbers.
std::optional<Metric> key_metric(const Parameter& key);

Metric column_metric(const results::Sweep::Figure& column);

}  // namespace weft::search
