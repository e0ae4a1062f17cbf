#include "weft/cli/bench/bench_runs.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "weft/cli/common.h"
#include "weft/core/quantity.h"
#include "weft/report/html/page.h"
#include "weft/report/text/nccl_table.h"
#include "weft/report/text/summary.h"
#include "weft/results/json.h"

namespace weft::cli {
namespace {

namespace json = boost::json;

std::vector<std::string> sentences_of(const json::object& run, const char* field,
                                      const std::string& prefix = {}) {
  std::vector<std::string> sentences;
  if (!run.contains(field)) return sentences;
  for (const json::value& sentence : run.at(field).as_array())
    sentences.push_back(prefix + std::string(sentence.as_string()));
  return sentences;
}

}  // namespace

void BenchRuns::warn(const std::vector<std::string>& warnings, const std::string& prefix) {
  for (const std::string& warning : warnings) {
    if (warned_.insert(warning).second) print_warnings({prefix + warning});
  }
}

json::array BenchRuns::estimate(const plan::Scenario& scenario) {
  collectives_.push_back(json::value_from(simulation::estimate(scenario)));
  return json::array{collectives_.back()};
}

BenchRuns::Row BenchRuns::start(plan::Scenario scenario) const {
  Row row{std::move(scenario)};
  if (is_quick_ && row.scenario.workload.collectives.size() == 1) return row;
  row.child = std::make_unique<simulation::ChildProcess>([&] {
    return serialize(results_json(row.scenario, simulation::simulate_with_progress(
                                                    row.scenario, {.command = options_.command})));
  });
  return row;
}

std::optional<json::array> BenchRuns::finish(const Row& row) {
  const plan::Scenario& scenario = row.scenario;
  if (!row.child) return estimate(scenario);
  json::object run = json::parse(row.child->finish()).as_object();
  status_ = run.at("status").as_string();
  const std::uint64_t size = scenario.workload.collectives.front().bytes;
  const std::string prefix = readable_size(size) + ": ";
  print_warnings(sentences_of(run, "fallbacks", prefix));
  if (scenario.is_loose() && size > 0)
    warn(sentences_of(run.at("run").as_object(), "warnings"), prefix);
  print_problems(sentences_of(run, "problems"));
  json::array collectives = run.at("collectives").as_array();
  collectives_.push_back(collectives.at(0));
  runs_.push_back(std::move(run));
  for (const json::value& collective : collectives) {
    if (collective.at("time_ns").is_null()) return std::nullopt;
  }
  return collectives;
}

json::object BenchRuns::results(const std::vector<std::string>& ignored) const {
  return {{"format", results::kFormat},
          {"status", status_},
          {"ignored", json::array(ignored.begin(), ignored.end())},
          {"collectives", collectives_},
          {"runs", runs_}};
}

Output::Output(const CommonOptions& options) : is_json_(options.json) {
  if (!options.out.empty()) folder_.emplace(options.out);
}

void Output::table(const std::string& text) const { print(is_json_ ? "" : text); }

int Output::finish(const json::object& results) const {
  const std::string text = results::format_json(results);
  if (is_json_) print(text);
  if (folder_) {
    folder_->write("results.json", text);
    folder_->write("report.html", report::bench_page(results));
  }
  return results.at("status") == "complete" ? kSuccess : kSimulationFailed;
}

std::string heading_of(const plan::Scenario& largest, const BenchSetup& setup) {
  std::string text = report::bench_heading(largest);
  for (const std::string& sentence : setup.ignored)
    text += report::nccl_comment("Ignored", sentence);
  return text;
}

}  // namespace weft::cli
