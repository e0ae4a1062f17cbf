#include <fmt/format.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>
#include <optional>
#include <set>

#include "weft/cli/bench/bench_setup.h"
#include "weft/cli/bench/osu_bench.h"
#include "weft/cli/common.h"
#include "weft/core/quantity.h"
#include "weft/report/against.h"
#include "weft/report/html/page.h"
#include "weft/report/output_folder.h"
#include "weft/report/text/nccl_table.h"
#include "weft/report/text/summary.h"
#include "weft/results/json.h"
#include "weft/simulation/simulation.h"

namespace weft::cli {
namespace {

namespace json = boost::json;

/// The log's sizes that -b, -e, -f and -i allow. The defaults of those options do not apply.
std::vector<readers::NcclSweep::Point> chosen_points(const readers::NcclSweep& log,
                                                     const NcclArguments& arguments) {
  const std::uint64_t min = arguments.size('b').value_or(0);
  const std::uint64_t max = arguments.size('e').value_or(log.points.back().bytes);
  const std::uint64_t factor = std::max(arguments.count('f').value_or(1), 1U);
  const std::uint64_t step = factor > 1 ? 0 : arguments.size('i').value_or(0);
  std::vector<readers::NcclSweep::Point> points;
  for (const readers::NcclSweep::Point& point : log.points) {
    if (point.bytes < min || point.bytes > max) continue;
    if (points.empty() || point.bytes / factor >= points.back().bytes + step)
      points.push_back(point);
  }
  if (points.empty()) {
    throw InputError(log.where, fmt::format("the sizes are from {} to {}, and -b and -e leave none",
                                            readable_size(log.points.front().bytes),
                                            readable_size(log.points.back().bytes)));
  }
  return points;
}

report::NcclRow row_of(const json::object& collective, const workload::Collective& coll) {
  report::NcclRow row{collective.at("bytes").to_number<std::uint64_t>(), coll.reduction,
                      collective.at("time_ns").as_double() / 1e3,
                      collective.at("algbw_GBps").as_double(),
                      collective.at("busbw_GBps").as_double()};
  row.wrong = json::value_to<std::optional<std::uint64_t>>(collective.at("wrong"));
  row.has_op = coll.kind->nccl_prints_op;
  row.checks_in_place = coll.kind->nccl_checks_in_place;
  if (coll.kind->has_root()) row.root = static_cast<int>(coll.root);
  if (coll.kind->has_equal_parts()) row.parts = coll.ranks();
  return row;
}

std::vector<std::string> sentences_of(const json::object& run, const char* field,
                                      const std::string& prefix = {}) {
  std::vector<std::string> sentences;
  if (!run.contains(field)) return sentences;
  for (const json::value& sentence : run.at(field).as_array())
    sentences.push_back(prefix + std::string(sentence.as_string()));
  return sentences;
}

/// The results of each row, up to the first that does not complete.
class BenchRuns {
 public:
  BenchRuns(const CommonOptions& options, bool is_quick) : options_(options), is_quick_(is_quick) {}

  bool are_complete() const { return status_ == "complete"; }

  /// Each warning is printed once.
  void warn(const std::vector<std::string>& warnings, const std::string& prefix = {}) {
    for (const std::string& warning : warnings) {
      if (warned_.insert(warning).second) print_warnings({prefix + warning});
    }
  }

  /// Returns the run's collectives, or nothing if one did not finish.
  std::optional<json::array> simulate(const plan::Scenario& scenario) {
    if (is_quick_ && scenario.workload.collectives.size() == 1) {
      collectives_.push_back(json::value_from(simulation::estimate(scenario)));
      return json::array{collectives_.back()};
    }
    const std::string text = simulation::in_child_process([&] {
      return serialize(results_json(
          scenario, simulation::simulate_with_progress(scenario, {.command = options_.command})));
    });
    json::object run = json::parse(text).as_object();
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

  const json::array& collectives() const { return collectives_; }

  json::object results(const std::vector<std::string>& ignored) const {
    return {{"format", results::kFormat},
            {"status", status_},
            {"ignored", json::array(ignored.begin(), ignored.end())},
            {"collectives", collectives_},
            {"runs", runs_}};
  }

 private:
  const CommonOptions& options_;
  bool is_quick_;
  std::set<std::string> warned_;
  std::string status_ = "complete";
  json::array collectives_;
  json::array runs_;
};

/// Where the table and the results go.
class Output {
 public:
  explicit Output(const CommonOptions& options) : is_json_(options.json) {
    if (!options.out.empty()) folder_.emplace(options.out);
  }

  void table(const std::string& text) const { print(is_json_ ? "" : text); }

  /// Returns the exit status.
  int finish(const json::object& results) const {
    const std::string text = results::format_json(results);
    if (is_json_) print(text);
    if (folder_) {
      folder_->write("results.json", text);
      folder_->write("report.html", report::bench_page(results));
    }
    return results.at("status") == "complete" ? kSuccess : kSimulationFailed;
  }

 private:
  bool is_json_;
  std::optional<report::OutputFolder> folder_;
};

std::string heading_of(const plan::Scenario& largest, const BenchSetup& setup) {
  std::string text = report::bench_heading(largest);
  for (const std::string& sentence : setup.ignored)
    text += report::nccl_comment("Ignored", sentence);
  return text;
}

/// Prints the rows of one type, operation and root, and adds them to `rows`.
void print_rows(const scenario::Document& document, const std::vector<std::uint64_t>& sizes,
                BenchRuns& runs, const Output& output, std::vector<report::NcclRow>& rows) {
  const workload::Collective coll = scenario_at(document, 0).workload.collectives.front();
  for (std::size_t index = 0; index < sizes.size() && runs.are_complete(); ++index) {
    const auto finished = runs.simulate(scenario_at(document, nccl_tests_size(coll, sizes[index])));
    if (!finished) return;
    output.table(report::nccl_row(rows.emplace_back(row_of(finished->at(0).as_object(), coll))));
  }
}

int bench_osu(OsuBench osu, bool is_quick, const CommonOptions& options) {
  BenchRuns runs(options, is_quick);
  const plan::Scenario largest = osu.scenario(osu.sizes.back());
  runs.warn(largest.warnings);
  const Output output(options);
  output.table(osu.title() + heading_of(largest, osu.setup) + osu.heading());
  for (std::size_t index = 0; index < osu.sizes.size() && runs.are_complete(); ++index) {
    if (const auto finished = runs.simulate(osu.scenario(osu.sizes[index])))
      output.table(osu.add_row(finished->at(0)));
  }
  if (runs.are_complete()) output.table(report::library_comments(runs.collectives()));
  json::object results = runs.results(osu.setup.ignored);
  results["osu"] = osu.json();
  return output.finish(results);
}

int bench_alone(BenchSetup setup, const BenchOptions& bench, const CommonOptions& options) {
  const NcclArguments& arguments = bench.arguments;
  const std::uint32_t ranks =
      complete_cluster(setup, arguments).workload.collectives.front().ranks();
  const std::vector<std::uint64_t> sizes =
      setup.kind->has_data() ? arguments.sizes() : std::vector<std::uint64_t>{0};
  std::vector<scenario::Document> documents = each_reduction(setup, arguments);
  const bool has_each_root = setup.kind->has_root() && arguments.wants_all('r');
  const std::uint32_t roots = has_each_root ? ranks : 1;
  const std::uint32_t cycles = arguments.count('N').value_or(1);
  if (documents.size() * roots * sizes.size() > NcclArguments::kMaxRows / cycles) {
    throw InputError({"bench"},
                     "the sizes, types, operations, roots and cycles make more than the limit of " +
                         count_of(NcclArguments::kMaxRows, "row"));
  }

  BenchRuns runs(options, bench.quick);
  std::string heading;
  for (scenario::Document& document : documents) {
    if (has_each_root) document.set("workload.root", std::to_string(ranks - 1), "-r");
    const workload::Collective coll = scenario_at(document, 0).workload.collectives.front();
    const plan::Scenario largest = scenario_at(document, nccl_tests_size(coll, sizes.back()));
    runs.warn(largest.warnings);
    heading = heading_of(largest, setup);
  }
  const Output output(options);
  output.table(heading + report::nccl_heading());
  std::vector<report::NcclRow> rows;
  for (scenario::Document& document : documents) {
    for (std::uint32_t root = 0; root < roots && runs.are_complete(); ++root) {
      if (has_each_root) document.set("workload.root", std::to_string(root), "-r");
      const std::size_t first = rows.size();
      print_rows(document, sizes, runs, output, rows);
      // A simulation is deterministic, so further cycles repeat its rows.
      for (std::size_t row = 0; row < (cycles - 1) * sizes.size() && runs.are_complete(); ++row)
        output.table(report::nccl_row(rows[first + row % sizes.size()]));
    }
  }
  const auto is_wrong = [](const report::NcclRow& row) { return row.wrong > 0U; };
  if (runs.are_complete() || std::ranges::any_of(rows, is_wrong))
    output.table(report::nccl_footer(rows) + report::library_comments(runs.collectives()));
  return output.finish(runs.results(setup.ignored));
}

/// As nccl-tests reports a split run: the first group's bandwidth, at the mean time of all ranks.
report::AgainstRow row_against(const readers::NcclSweep::Point& point, const json::array& groups) {
  double time = 0;
  double ranks = 0;
  for (const json::value& group : groups) {
    time += group.at("time_ns").as_double() * group.at("ranks").to_number<double>();
    ranks += group.at("ranks").to_number<double>();
  }
  time /= ranks;
  const json::value& first = groups.at(0);
  return {
      point, time,
      time > 0 ? first.at("busbw_GBps").as_double() * first.at("time_ns").as_double() / time : 0};
}

int bench_against(BenchSetup setup, const BenchOptions& bench, const CommonOptions& options) {
  const readers::NcclSweep log = adopt_log(bench.against, setup);
  const workload::Collective whole = [&] {
    const plan::Scenario empty = complete_cluster(setup, bench.arguments);
    print_warnings(log.warnings);
    print_warnings(departures(log, empty));
    return empty.workload.collectives.front();
  }();
  const auto scenario_of = [&](const readers::NcclSweep::Point& point) {
    return log.groups.empty()
               ? scenario_at(setup.document, point.bytes)
               : plan::resolve(split_into_groups(setup.document, log, whole, point.bytes));
  };
  if (bench.arguments.has('N')) setup.ignored.emplace_back("-N: each size of the log has one row");
  const std::vector<readers::NcclSweep::Point> points = chosen_points(log, bench.arguments);
  const plan::Scenario largest = scenario_of(points.back());
  BenchRuns runs(options, bench.quick);
  runs.warn(largest.warnings);
  const Output output(options);
  output.table(heading_of(largest, setup) + report::against_heading(log));
  std::vector<report::AgainstRow> rows;
  for (std::size_t index = 0; index < points.size() && runs.are_complete(); ++index) {
    if (const auto finished = runs.simulate(scenario_of(points[index])))
      output.table(report::against_line(rows.emplace_back(row_against(points[index], *finished))));
  }
  const std::string finding = report::against_finding(log, largest, rows);
  output.table("#\n" + report::nccl_comment("Finding", finding));
  json::object results = runs.results(setup.ignored);
  results["against"] = report::against_json(log, rows, finding);
  return output.finish(results);
}

}  // namespace

int bench(const BenchOptions& bench, const CommonOptions& options) {
  if (auto osu = OsuBench::from(bench, options))
    return bench_osu(std::move(*osu), bench.quick, options);
  BenchSetup setup = set_up_bench(bench, options);
  return bench.against.empty() ? bench_alone(std::move(setup), bench, options)
                               : bench_against(std::move(setup), bench, options);
}

}  // namespace weft::cli
