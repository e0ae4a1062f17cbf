#pragma once

#include <boost/json/object.hpp>
#include <string>

#include "weft/plan/scenario.h"
#include "weft/results/results.h"

namespace weft::results {

/// The resolved scenario, which can be run again.
boost::json::object config_json(const plan::Scenario& scenario);

boost::json::object results_json(const plan::Scenario& scenario, const Results& results);

/// Indented, with a line for each flow, and numbers in their shortest exact form.
std::string format_json(const boost::json::value& value);

// Parts of results_json().
boost::json::object totals_json(const Totals& totals);
void add_bill_json(boost::json::object& all, const plan::Scenario& scenario);
void add_why_json(boost::json::object& all, const Results& results);
void add_faults_json(boost::json::object& all, const plan::Scenario& scenario,
                     const Results& results);

}  // namespace weft::results
