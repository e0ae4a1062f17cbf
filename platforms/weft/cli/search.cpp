#include "weft/search/search.h"

#include <fmt/format.h>

#include "weft/cli/common.h"
#include "weft/cli/sweep.h"
#include "weft/core/quantity.h"
#include "weft/results/json.h"

namespace weft::cli {
namespace {

std::size_t max_designs_of(const SearchOptions& options, std::size_t seeds) {
  constexpr std::uint64_t kDefaultDesigns = 1000;
  constexpr std::uint64_t kMaxRuns = sweep::Grid::kMaxPoints;
  std::uint64_t runs = std::min(kDefaultDesigns * seeds, kMaxRuns);
  Parameters parameters;
  if (!options.max_runs.empty())
    read_option(parameters.count("--max-runs", runs, {seeds, kMaxRuns}, {}), options.max_runs);
  return runs / seeds;
}

}  // namespace

int search(const std::string& file, const CommonOptions& options, const SweepOptions& grid,
           const SearchOptions& asked) {
  const mpi::Launch launch = mpi::find_launch();
  if (launch.process > 0) throw Dismissed{};
  if (launch.size > 1) print_warnings({"a search is not shared, so process 0 runs all its points"});
  search::Problem problem(file, {options.assignments, options.seed, grid.varied, {}, grid.seeds},
                          asked.aims, asked.requirements);
  const std::size_t max_designs = max_designs_of(asked, problem.grid.seed_count());
  const std::uint64_t jobs = jobs_of(grid, sweep::available_cores());
  const auto folder =
      options.out.empty() ? nullptr : std::make_unique<sweep::SweepFolder>(options.out);

  std::size_t kept = 0;
  const search::Search found = run_search(
      problem, max_designs, {jobs, folder.get()}, [&](const search::Trial& trial, bool was_kept) {
        kept += was_kept ? 1 : 0;
        if (was_kept) return;
        fmt::print(stderr, "progress: {}: {}\n", problem.label(trial.design),
                   trial.score.is_feasible() ? "feasible" : trial.cause);
      });
  if (kept > 0) {
    fmt::print(stderr, "progress: kept {} of {} from before\n", kept,
               count_of(found.trials.size(), "design"));
  }
  // The warnings of designs that were passed over would bury those that matter.
  print_warnings(found.trial(found.optimum.best).warnings);
  const std::string json = results::format_json(search_json(found));
  print_and_write(options.json ? json : search_summary(found), found.sweep, folder.get(), [&] {
    folder->write("search.json", json);
    folder->write("report.html", search_page(found));
  });
  if (found.optimum.is_feasible()) return kSuccess;
  fmt::print(stderr, "error: no feasible design was found\n");
  return kSimulationFailed;
}

}  // namespace weft::cli
