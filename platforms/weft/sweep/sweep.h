#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "weft/results/sweep.h"
#include "weft/sweep/grid.h"
#include "weft/sweep/sweep_folder.h"

/// Runs the points of a grid, and keeps what became of them.
namespace weft::sweep {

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

  boost::json::object parsed_config() const;
};

/// Resolves a point, and simulates and stores it unless the folder, if any, has it. A process can
/// call this once. Throws if the fault is not the scenario's.
PointOutcome run_point(const Grid& grid, std::size_t point, std::uint64_t build,
                       const SweepFolder* folder);

// Digests, which need only be stable within one build.

/// Of this program's own bytes, with its presets, policies and RTL.
std::uint64_t digest_of_build();

/// Of the files that a scenario reads; 0 if there are none. `config` is the document, resolved, and
/// `included` are the files that those files name.
std::uint64_t digest_of_inputs(const scenario::Document& document,
                               const boost::json::object& config,
                               const std::vector<std::filesystem::path>& included);

/// Names a point by all that decides its results.
std::string point_identity(std::uint64_t build, std::uint64_t inputs,
                           const boost::json::object& config);

/// Work for child processes, each of which returns its outcome as bytes.
struct Tasks {
  std::size_t count = 0;

  /// Called in a process of its own.
  std::function<std::string(std::size_t)> work;

  /// One of these is called in this process for each task, in the order that they end.
  std::function<void(std::size_t, const std::string& text)> on_done;
  std::function<void(std::size_t, const std::string& cause)> on_death;
};

/// The cores that this process may run on.
std::size_t available_cores();

/// Starts the tasks in order, on this machine.
void run_tasks(const Tasks& tasks, std::size_t at_once);

struct GridPoint {
  const Grid* grid;
  std::size_t index;
};

/// Runs points on this machine, each in a process of its own.
class Workers {
 public:
  /// With no folder, nothing is kept.
  Workers(std::size_t at_once, SweepFolder* folder)
      : at_once_(at_once), folder_(folder), build_(folder != nullptr ? digest_of_build() : 0) {}

  /// Gives `on_end` each point's place in `points` and its outcome, in the order that they end.
  void run(const std::vector<GridPoint>& points,
           const std::function<void(std::size_t, PointOutcome)>& on_end) const;

 private:
  std::size_t at_once_;
  SweepFolder* folder_;
  std::uint64_t build_;
};

/// What could mislead the reader of a sweep that has its groups. `measures` are by point.
std::vector<std::string> sweep_notes(const results::Sweep& sweep,
                                     const std::vector<results::Measures>& measures,
                                     const scenario::Document& base);

}  // namespace weft::sweep
