#pragma once

#include <boost/describe/class.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value_from.hpp>
#include <string>

#include "weft/plan/scenario.h"
#include "weft/results/results.h"

namespace weft::results {

/// The resolved scenario, which can be run again.
boost::json::object config_json(const plan::Scenario& scenario);

boost::json::object results_json(const plan::Scenario& scenario, const Results& results);

/// Indented, with numbers that read back exactly.
std::string format_json(const boost::json::value& value);

// Parts of results_json().
boost::json::object totals_json(const Totals& totals);
void add_chips_json(boost::json::object& all, const plan::Scenario& scenario,
                    const Results& results);
void add_bill_json(boost::json::object& all, const plan::Scenario& scenario);

// How boost::json::value_from() converts the parts of results, alone or in lists.

BOOST_DESCRIBE_STRUCT(Limit, (), (resource, place, share, description))
BOOST_DESCRIBE_STRUCT(Accounting, (),
                      (packets_made, packets_received, packets_dropped, packets_held, cells_held,
                       credits_held, slots_held))

using ToJson = boost::json::value_from_tag;
void tag_invoke(ToJson tag, boost::json::value& json, const Flow& flow);
void tag_invoke(ToJson tag, boost::json::value& json, const Collective& item);
void tag_invoke(ToJson tag, boost::json::value& json, const Job& job);
void tag_invoke(ToJson tag, boost::json::value& json, const Synthetic& traffic);
void tag_invoke(ToJson tag, boost::json::value& json, const Incident& incident);
void tag_invoke(ToJson tag, boost::json::value& json, const Bottleneck& item);
void tag_invoke(ToJson tag, boost::json::value& json, const Program& program);
void tag_invoke(ToJson tag, boost::json::value& json, const Why& why);
void tag_invoke(ToJson tag, boost::json::value& json, const Hop& hop);

/// Null for a time that never came.
inline boost::json::value nanoseconds(std::optional<Time> time) {
  return time && *time != kNever ? boost::json::value(to_ns(*time)) : boost::json::value();
}

}  // namespace weft::results
