#pragma once

#include <algorithm>
#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <string>
#include <vector>

#include "weft/results/json_values.h"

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

template <class Item>
boost::json::object first_of(const std::vector<Item>& items, std::size_t max) {
  return first_of(items, max, [](const Item& item) { return boost::json::value_from(item); });
}

boost::json::object sentences_data(const std::vector<std::string>& sentences);

/// The keys of config_json(), as the table of the scenario takes them. They have no origin.
boost::json::array keys_data(const boost::json::object& config);

}  // namespace weft::report
