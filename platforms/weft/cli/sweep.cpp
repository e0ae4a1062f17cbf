#include "weft/cli/sweep.h"

#include <fmt/format.h>

#include <set>

#include "weft/cli/common.h"
#include "weft/core/quantity.h"
#include "weft/report/csv.h"
#include "weft/report/html/page.h"
#include "weft/report/text/summary.h"
#include "weft/results/json.h"
#include "weft/sweep/gatherer.h"

namespace weft::cli {
namespace {

using results::Sweep;

/// Prints a line for each point that ran, and each warning once.
class SweepProgress {
 public:
  SweepProgress(const sweep::Grid& grid, bool has_helpers)
      : grid_(grid), has_helpers_(has_helpers) {}

  void add(std::size_t index, const sweep::PointOutcome& outcome) {
    const sweep::PointRecord& record = outcome.record;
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
  }

  void finish() const {
    if (kept_ > 0)
      fmt::print(stderr, "progress: kept {} of {} from before\n", kept_, count_of(ended_, "point"));
  }

 private:
  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (warned_.insert(warning).second) print_warnings({warning});
    }
  }

  const sweep::Grid& grid_;
  bool has_helpers_;  // whose points cannot be told from those of an earlier sweep
  std::set<std::string> warned_;
  std::size_t ended_ = 0;
  std::size_t kept_ = 0;
};

/// The points that a process runs. Process 0 then goes through the others' in reverse, and runs any
/// that is not stored yet, so a process that dies costs only time.
std::vector<sweep::GridPoint> points_for(const mpi::Launch& launch, const sweep::Grid& grid) {
  std::vector<sweep::GridPoint> points;
  for (std::size_t point = launch.process; point < grid.size(); point += launch.size)
    points.push_back({&grid, point});
  for (std::size_t point = grid.size(); launch.process == 0 && point-- > 0;) {
    if (point % launch.size != 0) points.push_back({&grid, point});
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
  const std::uint64_t jobs = jobs_of(asked, launch.size > 1 ? 1 : sweep::available_cores());
  const auto folder =
      options.out.empty() ? nullptr : std::make_unique<sweep::SweepFolder>(options.out, is_helper);

  sweep::Gatherer gatherer(grid);
  SweepProgress progress(grid, launch.size > 1);
  const std::vector<sweep::GridPoint> points = points_for(launch, grid);
  sweep::Workers(jobs, folder.get()).run(points, [&](std::size_t at, sweep::PointOutcome outcome) {
    if (is_helper) return;
    progress.add(points[at].index, outcome);
    gatherer.add(points[at].index, points[at], std::move(outcome));
  });
  if (is_helper) {
    fmt::print(stderr, "progress: process {} is through its {}; process 0 reports\n",
               launch.process, count_of(points.size(), "point"));
    return kSuccess;
  }

  progress.finish();
  Sweep sweep = gatherer.finish();
  sweep.is_comparison = is_comparison;
  sweep.finding = report::sweep_finding(sweep);
  sweep.notes = sweep::sweep_notes(sweep, gatherer.measures(), grid.base());
  const std::string json = options.json || folder ? results::format_json(sweep_json(sweep)) : "";
  print_and_write(options.json ? json : report::sweep_summary(sweep), sweep, folder.get(), [&] {
    folder->write("sweep.json", json);
    folder->write("report.html", report::sweep_page(sweep));
  });
  const std::size_t failed = sweep.failed_points();
  if (failed == 0) return kSuccess;
  fmt::print(stderr, "error: {} of {} did not complete\n", failed,
             count_of(sweep.points.size(), "point"));
  return kSimulationFailed;
}

}  // namespace

std::uint64_t jobs_of(const SweepOptions& options, std::uint64_t jobs) {
  Parameters parameters;
  if (!options.jobs.empty())
    read_option(parameters.count("--jobs", jobs, {1, 4096}, {}), options.jobs);
  return jobs;
}

void print_and_write(const std::string& text, const Sweep& sweep, const sweep::SweepFolder* folder,
                     const std::function<void()>& write_others) {
  // A failure to write the folder must not lose what is printed.
  std::exception_ptr write_error;
  try {
    if (folder != nullptr) {
      write_others();
      folder->write("summary.csv", report::summary_csv(sweep));
      folder->write("sweep.csv", report::sweep_csv(sweep));
      print_warnings(folder->finish());
    }
  } catch (const InputError&) {
    write_error = std::current_exception();
  }
  print(text);
  if (write_error) std::rethrow_exception(write_error);
}

int compare(const std::string& file, const CommonOptions& options, const SweepOptions& grid) {
  return run_grid(file, options, grid, true);
}

int sweep(const std::string& file, const CommonOptions& options, const SweepOptions& grid) {
  return run_grid(file, options, grid, false);
}

}  // namespace weft::cli
