#include <fmt/format.h>

#include <boost/json/serialize.hpp>

#include "weft/core/error.h"
#include "weft/core/text.h"
#include "weft/mpi/archive.h"
#include "weft/report/html/page.h"
#include "weft/results/json.h"
#include "weft/simulation/simulation.h"
#include "weft/sweep/sweep.h"

namespace weft::sweep {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;
using results::PointStatus;

/// With paths from the scenario's folder, so that it reads the same wherever that is.
std::string portable(std::string message, const fs::path& scenario) {
  std::error_code ignored;
  const fs::path folder = scenario.parent_path();
  for (const fs::path& spelling :
       {fs::weakly_canonical(fs::absolute(scenario, ignored).parent_path(), ignored), folder}) {
    if (spelling.empty()) continue;
    const std::string prefix = printable((spelling / "").string());
    for (std::size_t at = 0; (at = message.find(prefix, at)) != std::string::npos; ++at) {
      if (at == 0 || message[at - 1] == ' ' || message[at - 1] == '\'')
        message.erase(at, prefix.size());
    }
  }
  return printable(message);
}

PointRecord record_of(const plan::Scenario& scenario, const results::Results& results,
                      const json::object& json) {
  PointRecord record{.status = static_cast<PointStatus>(results.status),
                     .measures = results::measure(scenario, results, json),
                     .warnings = results.fallbacks};
  std::ranges::copy(results.caveats, std::back_inserter(record.warnings));
  if (!results.why.limits.empty()) record.limit = results.why.limits.front();
  for (const results::Incident& incident : results.incidents) {
    if (incident.time) record.warnings.push_back(incident.description);
  }
  if (record.status == PointStatus::Complete) return record;
  record.error = results.problems.empty() ? "the run did not complete"
                                          : portable(results.problems.front(), scenario.name);
  return record;
}

class PointRun {
 public:
  PointRun(const Grid& grid, std::size_t point)
      : grid_(grid), point_(point), document_(grid.document(point)) {}

  PointRecord without_folder() {
    resolve_scenario();
    const results::Results results = simulate(false);
    return record_of(scenario_, results, results_json(scenario_, results));
  }

  PointRecord in_folder(const SweepFolder& folder, std::uint64_t build) {
    resolve_scenario();
    const json::object config = results::config_json(scenario_);
    const std::uint64_t inputs = digest_of_inputs(document_, config, scenario_.included_files);
    const std::string identity = point_identity(build, inputs, config);
    const launch::File claim = storing([&] { return folder.claim(identity); });
    const std::optional<std::string> stored = storing([&] { return folder.find(identity); });
    outcome.was_kept = stored.has_value();
    PointRecord record;
    if (stored) {
      record = mpi::unpack<PointRecord>(*stored);
    } else {
      // The files are read again between two digests, to be sure that the identity names them.
      if (inputs != 0) resolve_scenario();
      const results::Results results = simulate(true);
      if (digest_of_inputs(document_, config, scenario_.included_files) != inputs)
        throw std::runtime_error("a file that the scenario names changed while the point ran");
      const json::object json = results_json(scenario_, results);
      record = record_of(scenario_, results, json);
      record.sketch = serialize(report::sketch(results));
      storing([&] { folder.store(identity, mpi::pack(record), results::format_json(json)); });
    }
    outcome.results_file = SweepFolder::results_file(identity);
    return record;
  }

  PointOutcome outcome;

 private:
  void resolve_scenario() {
    scenario_ = {};
    scenario_ = plan::resolve(document_);
    outcome.warnings = scenario_.warnings;
    for (std::string& warning : outcome.warnings) warning = printable(warning);
    outcome.config = serialize(results::config_json(scenario_));
  }

  results::Results simulate(bool records) {
    return simulation::run_scenario(
        scenario_, {.records = records, .command = grid_.command(point_)}, grid_.label(point_));
  }

  /// A full disk is no fault of the scenario's.
  template <class Action>
  static std::invoke_result_t<Action> storing(Action action) {
    try {
      return action();
    } catch (const InputError& error) {
      const std::string_view message = error.what();
      throw std::runtime_error(
          fmt::format("its results could not be stored{}", message.substr(message.rfind(": "))));
    }
  }

  const Grid& grid_;
  std::size_t point_;
  scenario::Document document_;
  plan::Scenario scenario_;
};

}  // namespace

PointOutcome run_point(const Grid& grid, std::size_t point, std::uint64_t build,
                       const SweepFolder* folder) {
  PointRun run(grid, point);
  PointRecord& record = run.outcome.record;
  try {
    record = folder != nullptr ? run.in_folder(*folder, build) : run.without_folder();
  } catch (const InputError& error) {
    record = {PointStatus::Invalid, portable(error.what(), grid.base().name())};
  } catch (const ConfigError& error) {
    record = {PointStatus::Invalid, portable(error.what(), grid.base().name())};
  }
  return run.outcome;
}

}  // namespace weft::sweep
