#include <fmt/format.h>

#include "weft/acceptance/scorecard.h"
#include "weft/cli/common.h"
#include "weft/cli/sweep.h"
#include "weft/mpi/archive.h"
#include "weft/report/html/page_data.h"
#include "weft/report/output_folder.h"

namespace weft::cli {
namespace {

using acceptance::Entrant;

// The bill prices every fabric's chips, so a figure is idle only if none of them uses it.
std::vector<std::string> warnings_of(const std::vector<Entrant>& entrants) {
  std::vector<std::string> warnings;
  for (const Entrant& entrant : entrants) {
    for (const std::string& warning : entrant.idle.warnings) {
      const auto shares = [&](const Entrant& other) {
        return std::ranges::count(other.idle.warnings, warning) > 0;
      };
      const bool is_of_bill = warning.find(": bill.") != std::string::npos;
      if (std::ranges::count(warnings, warning) == 0 &&
          (!is_of_bill || std::ranges::all_of(entrants, shares)))
        warnings.push_back(warning);
    }
  }
  return warnings;
}

void run_tests(std::vector<Entrant>& entrants, std::size_t at_once) {
  std::vector<std::pair<Entrant*, std::size_t>> runs;
  for (Entrant& entrant : entrants) {
    for (std::size_t test = 0; test < entrant.tests.size(); ++test) {
      if (!entrant.tests[test].settings.empty()) runs.emplace_back(&entrant, test);
    }
  }
  std::size_t ended = 0;
  const auto end = [&](std::size_t run, acceptance::Score score) {
    const auto [entrant, test] = runs[run];
    fmt::print(stderr, "progress: {} of {}: {}, {}\n", ++ended, runs.size(), entrant->fabric,
               entrant->tests[test].name);
    print_warnings(score.warnings);
    entrant->scores[test] = std::move(score);
  };
  sweep::run_tasks({runs.size(),
                    [&](std::size_t run) {
                      return mpi::pack(run_test(runs[run].first->document,
                                                runs[run].first->tests[runs[run].second]));
                    },
                    [&](std::size_t run, const std::string& bytes) {
                      end(run, mpi::unpack<acceptance::Score>(bytes));
                    },
                    [&](std::size_t run, const std::string& cause) { end(run, {cause}); }},
                   at_once);
}

}  // namespace

int accept(const std::string& file, const CommonOptions& options, const SweepOptions& grid,
           const std::string& size) {
  const sweep::Grid fabrics(file, {options.assignments, options.seed, {}, grid.fabrics, {}}, true);
  std::uint64_t bytes = 0;
  try {
    Parameters parameters;
    parameters.size("--size", bytes, {64_KiB, 64_GiB}, {}).read(size);
  } catch (const ConfigError& error) {
    throw InputError({"--size"}, error.what());
  }
  const std::size_t at_once = jobs_of(grid, sweep::available_cores());
  std::vector<Entrant> entrants;
  for (const std::string& fabric : fabrics.axes().front().values)
    entrants.push_back(acceptance::enter(fabrics.base(), fabric, bytes));
  print_warnings(warnings_of(entrants));
  std::optional<report::OutputFolder> folder;
  if (!options.out.empty()) folder.emplace(options.out);
  run_tests(entrants, at_once);

  boost::json::object card = scorecard_json(entrants);
  const std::string json = results::format_json(card);
  print(options.json ? json : acceptance::scorecard_text(card));
  if (folder) {
    folder->write("scorecard.json", json);
    folder->write("scorecard.csv", acceptance::scorecard_csv(card));
    card.insert({{"page", "scorecard"}, {"name", std::filesystem::path(file).filename().string()}});
    folder->write("report.html", report::html_page(card));
  }
  const auto has_failed = [](const Entrant& entrant) {
    return std::ranges::any_of(entrant.scores,
                               [](const auto& score) { return !score.error.empty(); });
  };
  return std::ranges::any_of(entrants, has_failed) ? kSimulationFailed : kSuccess;
}

}  // namespace weft::cli
