#pragma once

#include <algorithm>
#include <boost/json/value.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "weft/results/json.h"

// What the pages' data have in common.
namespace weft::report {

/// To five significant digits, which is more than a picture shows.
double rounded(double value);

/// {items, more}: the first few, and the number of the rest.
template <class Items, class ToJson>
boost::json::object first_of(const Items& items, std::size_t max, const ToJson& to_json) {
  boost::json::array list;
  for (std::size_t index = 0; index < std::min(items.size(), max); ++index)
    list.push_back(to_json(items[index]));
  const std::size_t more = items.size() - list.size();
  return {{"items", std::move(list)}, {"more", more}};
}

template <class Items>
boost::json::object first_of(const Items& items, std::size_t max) {
  return first_of(items, max, [](const auto& item) { return boost::json::value_from(item); });
}

boost::json::object sentences_data(const std::vector<std::string>& sentences);

/// The keys of config_json(), as the table of the scenario takes them. They have no origin.
boost::json::array keys_data(const boost::json::object& config);

/// The files of web/ and Chart.js as one page, before and after its data. CMake writes these.
std::string_view page_before_data();
std::string_view page_after_data();

/// The page whose scripts draw `data`. Its strings may hold any bytes: all text reaches a page this
/// way, and stays text.
std::string html_page(const boost::json::object& data);

// A run's curves, each of a bounded number of points. Each is null if the run has none.

/// {subject, count, finished, points}: the share of the flows, or else of the collectives, that
/// took at most so many ns. About `steps` points are evenly spread, and a few more cover the tail.
boost::json::value completion_curve(const results::Results& results, std::size_t steps);

/// Likewise for the flows' goodput, in Gb/s.
boost::json::value goodput_curve(const results::Results& results, std::size_t steps);

/// {step_ns, end_ns, values}: the rate at which hosts received data, in Gb/s.
boost::json::value delivery_curve(const results::Results& results, std::size_t max_steps);

/// The recording's series: the fabric's, a few flows', and those of the worst few ports.
boost::json::value time_curves(const results::Results& results);

/// For each kind of collective, [bytes, bus bandwidth in GB/s] by size.
boost::json::value bandwidth_curves(const results::Results& results);

/// An amount in each step of a recording, as an amount a nanosecond. Each `merged` steps become
/// one.
std::vector<double> per_nanosecond(const results::Recording& recording,
                                   const results::Recording::Series& amounts,
                                   std::size_t merged = 1);

}  // namespace weft::report
