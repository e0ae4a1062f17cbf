#include "weft/cli/simulation.h"

#include <boost/json/value.hpp>

#include "weft/cli/common.h"
#include "weft/cli/probes.h"
#include "weft/cli/run_team.h"
#include "weft/report/csv.h"
#include "weft/report/html/page.h"
#include "weft/report/output_folder.h"
#include "weft/report/text/summary.h"
#include "weft/results/json.h"

namespace weft::cli {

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
    if (!scenario.runs_programs) folder->write("flows.csv", report::flows_csv(results));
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

}  // namespace weft::cli
