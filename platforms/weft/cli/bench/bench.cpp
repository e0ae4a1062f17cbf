#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <boost/json/value_to.hpp>
#include <deque>
#include <optional>

#include "weft/cli/bench/against.h"
#include "weft/cli/bench/bench_runs.h"
#include "weft/cli/bench/osu_bench.h"
#include "weft/cli/common.h"
#include "weft/core/quantity.h"
#include "weft/report/text/nccl_table.h"

namespace weft::cli {
namespace {

namespace json = boost::json;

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

/// Prints the rows of one type, operation and root, and adds them to `rows`.
void print_rows(scenario::Document document, const std::vector<std::uint64_t>& sizes,
                BenchRuns& runs, const Output& output, std::vector<report::NcclRow>& rows) {
  const plan::Scenario empty = scenario_at(document, 0);
  const workload::Collective& coll = empty.workload.collectives.front();
  // The rows share one budget.
  if (empty.is_loose())
    document.set("sim.packet_budget",
                 std::to_string(empty.settings.sim.packet_budget / sizes.size()),
                 "sim.packet_budget");
  // A row of the cycle mode may need all of the machine's memory.
  const std::size_t at_once = empty.is_loose() ? 2 : 1;
  std::deque<BenchRuns::Row> started;
  for (auto next = sizes.begin(); runs.are_complete(); started.pop_front()) {
    while (started.size() < at_once && next != sizes.end())
      started.push_back(runs.start(scenario_at(document, nccl_tests_size(coll, *next++))));
    const auto finished = started.empty() ? std::nullopt : runs.finish(started.front());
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

}  // namespace

int bench(const BenchOptions& bench, const CommonOptions& options) {
  if (auto osu = OsuBench::from(bench, options))
    return bench_osu(std::move(*osu), bench.quick, options);
  BenchSetup setup = set_up_bench(bench, options);
  return bench.against.empty() ? bench_alone(std::move(setup), bench, options)
                               : bench_against(std::move(setup), bench, options);
}

}  // namespace weft::cli
