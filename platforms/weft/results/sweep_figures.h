#pragma once

#include "weft/results/results.h"
#include "weft/results/sweep.h"

namespace weft::plan {
struct Scenario;
}

namespace weft::results {

/// What a sweep keeps of one run.
struct Measures {
  std::vector<std::pair<std::string, double>> figures;  ///< by name
  std::string headline;                                 ///< the name that suits its workload
  std::string job_time;                                 ///< such as "step time"
  std::string algorithms;                               ///< that its collectives ran
};

/// `json` is the run's results_json(). A run that did not complete has no times or bandwidths.
Measures measure(const plan::Scenario& scenario, const Results& results,
                 const boost::json::object& json);

/// Fills in the figures of a sweep's points from their measures, and picks the headline.
void add_figures(Sweep& sweep, const std::vector<Measures>& measures);

/// After add_figures(): groups the points that differ only in their seed, and picks the best group.
void add_groups(Sweep& sweep);

/// Such as "fabric=roce, link.rate=400G"; printable.
std::string label_of(const std::vector<Sweep::Axis>& axes, const std::vector<std::string>& values);

boost::json::object sweep_json(const Sweep& sweep);

}  // namespace weft::results
