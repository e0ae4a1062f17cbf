#include "weft/sweep/sweep.h"

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <set>

#include "weft/cli/common.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/mpi/archive.h"
#include "weft/report/csv.h"
#include "weft/report/html/page.h"
#include "weft/report/text/summary.h"
#include "weft/results/json.h"

namespace weft::cli {
namespace {

using results::PointStatus;
using results::Sweep;

/// Takes the points' outcomes in any order, and makes a sweep that does not depend on it.
class Gatherer {
 public:
  Gatherer(const sweep::Grid& grid, bool is_comparison, bool has_helpers)
      : grid_(grid), has_helpers_(has_helpers), measures_(grid.size()) {
    sweep_.is_comparison = is_comparison;
    sweep_.scenario = printable(std::filesystem::path(grid.base().name()).filename().string());
    sweep_.axes = grid.axes();
  }

  void add(std::size_t index, sweep::PointOutcome outcome) {
    sweep::PointRecord& record = outcome.record;
    warn(outcome.warnings);
    warn(record.warnings);
    ++ended_;
    if (outcome.was_kept && !has_helpers_) {
      ++kept_;
    } else {
      fmt::print(stderr, "progress: {} of {}: {}: {}{}\n", ended_, grid_.size(), grid_.label(index),
                 results::kPointStatusNames[static_cast<std::size_t>(record.status)],
                 record.error.empty() ? "" : ": " + record.error);
    }
    if (!outcome.config.empty() && index < config_point_) {
      config_point_ = index;
      boost::json::parse_options options;
      options.allow_invalid_utf8 = true;  // in a file's name
      sweep_.config = boost::json::parse(outcome.config, {}, options).as_object();
    }
    measures_[index] = std::move(record.measures);
    if (index >= sweep_.points.size()) sweep_.points.resize(index + 1);
    Sweep::Point& point = sweep_.points[index];
    point.values = grid_.values(index);
    point.seed = grid_.seed(index);
    point.status = record.status;
    point.error = std::move(record.error);
    point.limit = std::move(record.limit);
    point.results_file = std::move(outcome.results_file);
    point.sketch = boost::json::parse(record.sketch);
  }

  Sweep finish() {
    if (kept_ > 0)
      fmt::print(stderr, "progress: kept {} of {} from before\n", kept_, count_of(ended_, "point"));
    std::set<std::uint64_t> seen;
    for (const Sweep::Point& point : sweep_.points) {
      if (seen.insert(point.seed).second) sweep_.seeds.push_back(point.seed);
    }
    add_figures(sweep_, measures_);
    add_groups(sweep_);
    sweep_.finding = report::sweep_finding(sweep_);
    sweep_.notes = sweep::sweep_notes(sweep_, measures_, grid_.base());
    return std::move(sweep_);
  }

 private:
  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (warned_.insert(warning).second) print_warnings({warning});
    }
  }

  const sweep::Grid& grid_;
  bool has_helpers_;  // whose points cannot be told from those of an earlier sweep
  Sweep sweep_;
  std::vector<results::Measures> measures_;
  std::set<std::string> warned_;
  std::size_t config_point_ = sweep::Grid::kMaxPoints;
  std::size_t ended_ = 0;
  std::size_t kept_ = 0;
};

std::uint64_t jobs_of(const SweepOptions& options, const mpi::Launch& launch) {
  std::uint64_t jobs = launch.size > 1 ? 1 : sweep::available_cores();
  Parameters parameters;
  if (!options.jobs.empty())
    read_option(parameters.count("--jobs", jobs, {1, 4096}, {}), options.jobs);
  return jobs;
}

void print_and_write(const Sweep& sweep, bool as_json, const sweep::SweepFolder* folder) {
  const std::string json =
      as_json || folder != nullptr ? results::format_json(sweep_json(sweep)) : "";
  // A failure to write the folder must not lose what is printed.
  std::exception_ptr write_error;
  try {
    if (folder != nullptr) {
      folder->write("sweep.json", json);
      folder->write("summary.csv", report::summary_csv(sweep));
      folder->write("sweep.csv", report::sweep_csv(sweep));
      folder->write("report.html", report::sweep_page(sweep));
      print_warnings(folder->finish());
    }
  } catch (const InputError&) {
    write_error = std::current_exception();
  }
  print(as_json ? json : report::sweep_summary(sweep));
  if (write_error) std::rethrow_exception(write_error);
}

/// The points that a process runs. Process 0 then goes through the others' in reverse, and runs any
/// that is not stored yet, so a process that dies costs only time.
std::vector<std::size_t> points_for(const mpi::Launch& launch, std::size_t count) {
  std::vector<std::size_t> points;
  for (std::size_t point = launch.process; point < count; point += launch.size)
    points.push_back(point);
  for (std::size_t point = count; launch.process == 0 && point-- > 0;) {
    if (point % launch.size != 0) points.push_back(point);
  }
  return points;
}

/// This process's place among those that share the sweep, which they do through --out.
mpi::Launch find_place(const CommonOptions& options) {
  const mpi::Launch launch = mpi::find_launch();
  if (launch.size == 1 || !options.out.empty()) return launch;
  if (launch.process > 0) throw Dismissed{};
  print_warnings({"without --out, through which processes share points, process 0 runs them all"});
  return {};
}

int run_grid(const std::string& file, const CommonOptions& options, const SweepOptions& asked,
             bool is_comparison) {
  const sweep::Grid grid(
      file, {options.assignments, options.seed, asked.varied, asked.fabrics, asked.seeds},
      is_comparison);
  const mpi::Launch launch = find_place(options);
  const bool is_helper = launch.process > 0;
  const std::uint64_t jobs = jobs_of(asked, launch);
  const auto folder =
      options.out.empty() ? nullptr : std::make_unique<sweep::SweepFolder>(options.out, is_helper);
  const std::uint64_t build = folder ? sweep::digest_of_build() : 0;

  Gatherer gatherer(grid, is_comparison, launch.size > 1);
  const std::vector<std::size_t> points = points_for(launch, grid.size());
  sweep::Tasks tasks{.count = points.size()};
  tasks.work = [&](std::size_t task) {
    if (folder) folder->leave_lock_to_parent();
    return mpi::pack(sweep::run_point(grid, points[task], build, folder.get()));
  };
  tasks.on_done = [&](std::size_t task, const std::string& bytes) {
    if (!is_helper) gatherer.add(points[task], mpi::unpack<sweep::PointOutcome>(bytes));
  };
  tasks.on_death = [&](std::size_t task, const std::string& cause) {
    if (is_helper) return;
    gatherer.add(points[task],
                 {.record = {.status = PointStatus::Died, .error = printable(cause)}});
  };
  sweep::run_tasks(tasks, jobs);
  if (is_helper) {
    fmt::print(stderr, "progress: process {} is through its {}; process 0 reports\n",
               launch.process, count_of(points.size(), "point"));
    return kSuccess;
  }

  const Sweep sweep = gatherer.finish();
  print_and_write(sweep, options.json, folder.get());
  const std::size_t failed = sweep.failed_points();
  if (failed == 0) return kSuccess;
  fmt::print(stderr, "error: {} of {} did not complete\n", failed,
             count_of(sweep.points.size(), "point"));
  return kSimulationFailed;
}

}  // namespace

int compare(const std::string& file, const CommonOptions& options, const SweepOptions& grid) {
  return run_grid(file, options, grid, true);
}

int sweep(const std::string& file, const CommonOptions& options, const SweepOptions& grid) {
  return run_grid(file, options, grid, false);
}

}  // namespace weft::cli
