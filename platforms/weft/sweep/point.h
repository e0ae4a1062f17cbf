#pragma once

#include "weft/results/sweep_figures.h"
#include "weft/sweep/grid.h"

namespace weft::sweep {

class SweepFolder;

/// What became of a point, whichever grid it is in. Only the build that stored it reads it again,
/// so it is stored as it travels between processes.
struct PointRecord {
  results::PointStatus status = results::PointStatus::Complete;
  std::string error;
  results::Measures measures;
  std::optional<results::Limit> limit;
  std::vector<std::string> warnings;  ///< that arose while it ran
  std::string sketch = "null";        ///< report::sketch(), as JSON
};

/// What a point's process tells the sweep.
struct PointOutcome {
  PointRecord record;
  std::string results_file;
  bool was_kept = false;  ///< from an earlier run
  std::vector<std::string> warnings;
  std::string config;  ///< as JSON; empty if it did not resolve
};

/// Resolves a point, and simulates and stores it unless the folder, if any, has it. A process can
/// call this once. Throws if the fault is not the scenario's.
PointOutcome run_point(const Grid& grid, std::size_t point, std::uint64_t build,
                       const SweepFolder* folder);

}  // namespace weft::sweep
