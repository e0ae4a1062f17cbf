#pragma once

#include <boost/json/object.hpp>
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
void add_bill_json(boost::json::object& all, const plan::Scenario& scenario);
void add_faults_json(boost::json::object& all, const plan::Scenario& scenario,
                     const Results& results);

}  // namespace weft::results
