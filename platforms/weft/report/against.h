#pragma once

#include <boost/json/object.hpp>

#include "weft/plan/scenario.h"
#include "weft/workload/readers/nccl/nccl_sweep.h"

/// A simulated sweep beside a measured one.
namespace weft::report {

struct AgainstRow {
  readers::NcclSweep::Point measured;
  double nanoseconds = 0;
  double bus_bandwidth = 0;
  bool is_estimated = false;

  double error() const { return nanoseconds / measured.nanoseconds - 1; }
};

std::string against_heading(const readers::NcclSweep& log, const std::string& assumed);
std::string against_line(const AgainstRow& row);

/// Says at which sizes the two differ, and what the log does not test. The rows are in order of
/// size.
std::string against_finding(const readers::NcclSweep& log, const plan::Scenario& scenario,
                            const std::vector<AgainstRow>& rows);

boost::json::object against_json(const readers::NcclSweep& log, const std::string& assumed,
                                 const std::vector<AgainstRow>& rows, const std::string& finding);

}  // namespace weft::report
