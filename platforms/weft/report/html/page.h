#pragma once

#include <string>

#include "weft/plan/scenario.h"
#include "weft/results/sweep.h"

// Each page is one file of HTML that needs no other, and whose size has a bound.
namespace weft::report {

std::string run_page(const plan::Scenario& scenario, const results::Results& results);

/// The few kB that sweep_page() needs of one point. It shows more if the run was recorded.
boost::json::value sketch(const results::Results& results);

/// Of a comparison or a sweep.
std::string sweep_page(const results::Sweep& sweep);

/// From what `weft bench --json` prints.
std::string bench_page(const boost::json::object& bench);

}  // namespace weft::report
