#pragma once

#include "weft/plan/scenario.h"
#include "weft/workload/readers/nccl/nccl_sweep.h"

/// Quick predictions of what nccl-tests measures.
namespace weft::calibration {

using Point = readers::NcclSweep::Point;

/// A cluster that runs one collective, at any size.
class Setup {
 public:
  /// The document has a collective, and no size.
  explicit Setup(scenario::Document source);

  /// Throws InputError.
  plan::Scenario at(std::uint64_t bytes) const;

  scenario::Document document;       ///< with loose timing
  std::vector<std::string> dropped;  ///< the keys that loose timing does not follow
};

struct Query {
  const Setup* setup;
  std::uint64_t bytes;
  bool moves_packets = false;  ///< a simulation in full detail, in place of the estimate
};

/// In nanoseconds, worked out on all cores. Throws std::runtime_error if a query fails.
std::vector<double> estimate_all(const std::vector<Query>& queries);

/// Up to `count` indices below `size`, evenly spread, with the first and the last.
std::vector<std::size_t> spread(std::size_t size, std::size_t count);

/// Whether the collective's ranks are in several NVLink domains.
bool crosses_fabric(const plan::Scenario& scenario);

}  // namespace weft::calibration
