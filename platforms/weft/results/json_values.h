#pragma once

#include <boost/describe/class.hpp>
#include <boost/json/value_from.hpp>

#include "weft/results/results.h"

/// How boost::json::value_from() converts the parts of results, alone or in lists.
namespace weft::results {

BOOST_DESCRIBE_STRUCT(Limit, (), (resource, place, share, description))
BOOST_DESCRIBE_STRUCT(Accounting, (),
                      (packets_made, packets_received, packets_dropped, packets_held, cells_held,
                       credits_held, slots_held))

using ToJson = boost::json::value_from_tag;
void tag_invoke(ToJson tag, boost::json::value& json, const Flow& flow);
void tag_invoke(ToJson tag, boost::json::value& json, const Collective& item);
void tag_invoke(ToJson tag, boost::json::value& json, const Job& job);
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
