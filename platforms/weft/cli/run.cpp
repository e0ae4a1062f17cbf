#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "weft/cli/common.h"
#include "weft/cli/probes.h"
#include "weft/cli/ranks.h"
#include "weft/core/quantity.h"
#include "weft/report/csv.h"
#include "weft/report/html/page.h"
#include "weft/report/output_folder.h"
#include "weft/report/text/summary.h"
#include "weft/results/json.h"
#include "weft/simulation/simulation.h"

namespace weft::cli {
namespace {

plan::Scenario read_scenario(const std::string& file, const CommonOptions& options,
                             const std::optional<plan::Programs>& programs = {}) {
  scenario::Document document = scenario::Document::load(file);
  document.apply_options(options.assignments, options.seed);
  return plan::resolve(document, programs);
}

/// Calls `simulate` with the probes that were asked for, prints and writes its results, and returns
/// the exit status. Processes other than the root only simulate.
int simulate_and_report(const plan::Scenario& scenario, const CommonOptions& options,
                        const ProbeOptions& probe_options, mpi::Team& team,
                        const std::function<results::Results(runtime::RunOptions)>& simulate) {
  std::optional<report::OutputFolder> folder;
  std::optional<Probes> opened;
  together(team, [&] {
    if (!options.out.empty() && team.is_root()) folder.emplace(options.out);
    opened.emplace(team.is_root() ? probe_options : ProbeOptions{}, scenario);
  });
  Probes& probes = opened.value();

  const results::Results results = simulate({.team = &team,
                                             .gather_counters = folder.has_value(),
                                             .records = folder || probes.traces(),
                                             .records_spans = probes.traces(),
                                             .waves = probes.waves(),
                                             .stream_waves = probes.stream_waves(),
                                             .recorder = probes.recorder(),
                                             .tap = probes.tap(),
                                             .command = options.command});
  dismiss_others(team);
  const std::string json =
      options.json || folder ? results::format_json(results_json(scenario, results)) : "";
  // A failure to write one output must not lose the others.
  std::exception_ptr write_error;
  const auto attempt = [&](const auto& write) {
    try {
      write();
    } catch (const InputError&) {
      write_error = std::current_exception();
    }
  };
  attempt([&] {
    if (!folder) return;
    folder->write("results.json", json);
    if (scenario.has_workload) folder->write("flows.csv", report::flows_csv(results));
    folder->write("counters.csv", report::counters_csv(results));
    folder->write("report.html", report::run_page(scenario, results));
  });
  attempt([&] { probes.write_trace(scenario, results); });
  print(options.json ? json : report::run_summary(scenario, results));
  for (const results::Incident& incident : results.incidents) {
    if (options.json && incident.time) print_warnings({incident.description});
  }
  print_warnings(results.fallbacks);
  print_warnings(results.caveats);
  print_problems(results.problems);
  probes.close();
  if (write_error) std::rethrow_exception(write_error);
  return results.status == results::Status::Complete ? kSuccess : kSimulationFailed;
}

}  // namespace

int run(const std::string& file, const CommonOptions& options, const ProbeOptions& probes) {
  mpi::Team* team = &form_team(options);
  const auto start = std::chrono::steady_clock::now();
  plan::Scenario scenario;
  together(*team, [&] { scenario = read_scenario(file, options); });
  check_shareable(*team, scenario);
  if (team->is_root()) print_warnings(scenario.warnings);
  if (scenario.is_loose() && team->size() > 1) {
    dismiss_others(*std::exchange(team, &mpi::Team::alone()));
    print_warnings({"loose timing runs on one process, and the others have ended"});
  }
  return simulate_and_report(
      scenario, options, probes, *team, [&](runtime::RunOptions run_options) {
        results::Results results = simulation::run_scenario(scenario, std::move(run_options));
        results.wall_seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return results;
      });
}

int launch(const std::string& file, const CommonOptions& options, const ProbeOptions& probes,
           const LaunchOptions& programs) {
  launch::LaunchOptions ranks = read_ranks(programs);
  ranks.prints_to_errors = options.json;
  const plan::Scenario scenario = read_scenario(
      file, options,
      plan::Programs{read_groups(programs, ranks.ranks.size()), programs.leaves_workload_out});
  print_warnings(scenario.warnings);
  if (ranks.ranks.size() > scenario.hosts()) {
    throw InputError({rank_option(programs)},
                     fmt::format("there are {} ranks, and the scenario has {}", ranks.ranks.size(),
                                 count_of(scenario.hosts(), "host")));
  }
  launch::enter_namespaces();
  return simulate_and_report(scenario, options, probes, mpi::Team::alone(),
                             [&](runtime::RunOptions run_options) {
                               return launch::run_programs(scenario, ranks, std::move(run_options));
                             });
}

int check(const std::string& file, const CommonOptions& options) {
  const plan::Scenario scenario = read_scenario(file, options);
  print_warnings(scenario.warnings);
  print(options.json ? results::format_json(results::config_json(scenario))
                     : report::check_summary(scenario));
  return kSuccess;
}

}  // namespace weft::cli
