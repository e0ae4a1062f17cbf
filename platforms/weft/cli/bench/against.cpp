#include "weft/cli/bench/against.h"

#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "weft/calibration/health.h"
#include "weft/cli/bench/bench_log.h"
#include "weft/cli/bench/bench_runs.h"
#include "weft/cli/common.h"
#include "weft/report/against.h"
#include "weft/report/text/nccl_table.h"

namespace weft::cli {
namespace {

namespace json = boost::json;

/// A row's size times its ranks, beyond which its packets would take seconds to simulate.
constexpr std::uint64_t kMaxSimulatedBytes = 2_GiB;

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

/// Why the simulation is no standard for this log, if it is none.
std::string obstacle_to_verdict(const readers::NcclSweep& log, const workload::Collective& whole,
                                const AdoptedSettings& adopted) {
  if (whole.library != workload::Library::Nccl) return "the simulation does not run NCCL";
  if (whole.ranks() != log.ranks) return "the numbers of ranks differ";
  if (!log.groups.empty()) return "faults are tried only on a run that is not split into groups";
  if (log.settings.is_distorted) return "the log's times are not those of plain, correct calls";
  return adopted.unknown_gpu;
}

/// Why loose timing cannot run the cluster, if it cannot.
std::string obstacle_to_estimates(const calibration::Setup& quick) {
  try {
    quick.at(0);
    return {};
  } catch (const InputError& error) {
    return fmt::format("faults are tried by loose timing, which refuses this cluster ({})",
                       error.what());
  }
}

calibration::Diagnosis diagnose_rows(const calibration::Setup& quick,
                                     calibration::Evidence evidence,
                                     const std::vector<report::AgainstRow>& rows) {
  evidence.is_simulated_alike = quick.dropped.empty();
  for (const report::AgainstRow& row : rows) {
    evidence.points.push_back(row.measured);
    evidence.simulated.push_back(row.nanoseconds);
    evidence.is_simulated_alike &=
        row.is_estimated == (row.measured.bytes > evidence.detailed_bytes);
  }
  return diagnose(quick, evidence);
}

}  // namespace

int bench_against(BenchSetup setup, const BenchOptions& bench, const CommonOptions& options) {
  scenario::Document& document = setup.document;
  if (!setup.kind->has_data())
    throw InputError({"--against"}, "nccl-tests does not measure a {}", setup.kind->name);
  readers::NcclSweep log =
      readers::read_nccl_sweep(TextFile::load(bench.against, {"--against"}), log_request(setup));
  adopt_log(log, document);
  const plan::Scenario empty = complete_cluster(setup, bench.arguments);
  const workload::Collective& whole = empty.workload.collectives.front();
  const AdoptedSettings adopted = whole.library == workload::Library::Nccl
                                      ? adopt_settings(log, bench.arguments, document)
                                      : AdoptedSettings{};
  print_warnings(log.warnings);
  print_warnings(departures(log, empty));
  print_warnings(adopted.departs);
  if (bench.arguments.has('N')) setup.ignored.emplace_back("-N: each size of the log has one row");
  const std::vector<readers::NcclSweep::Point> points = chosen_points(log, bench.arguments);

  const calibration::Setup quick(document);
  const std::string no_estimates = obstacle_to_estimates(quick);
  const bool has_detail = document.find("sim.detail") != nullptr;
  const bool may_estimate = no_estimates.empty() && quick.dropped.empty() && log.groups.empty() &&
                            !has_detail && !empty.settings.nic.carries_payload;
  const auto is_estimated = [&](const readers::NcclSweep::Point& point) {
    return may_estimate && point.bytes > kMaxSimulatedBytes / whole.ranks();
  };
  const auto scenario_of = [&](const readers::NcclSweep::Point& point) {
    return log.groups.empty() ? scenario_at(document, point.bytes)
                              : plan::resolve(split_into_groups(document, log, whole, point.bytes));
  };

  const plan::Scenario largest = scenario_of(points.back());
  BenchRuns runs(options, bench.quick);
  runs.warn(largest.warnings);
  const Output output(options);
  const std::string assumed(trim(log.placement.assumed + adopted.assumed));
  output.table(heading_of(largest, setup));
  if (const auto first = std::ranges::find_if(points, is_estimated); first != points.end()) {
    output.table(report::nccl_comment(
        "Note", fmt::format("sizes from {} are estimated, as by --quick; --set sim.detail=cycle "
                            "simulates every packet",
                            readable_size(first->bytes))));
  }
  output.table(report::against_heading(log, assumed));
  std::vector<report::AgainstRow> rows;
  for (std::size_t index = 0; index < points.size() && runs.are_complete(); ++index) {
    const readers::NcclSweep::Point& point = points[index];
    const auto finished = is_estimated(point) ? runs.estimate(quick.at(point.bytes))
                                              : runs.simulate(scenario_of(point));
    if (!finished) continue;
    report::AgainstRow& row = rows.emplace_back(row_against(point, *finished));
    row.is_estimated = is_estimated(point) || (bench.quick && log.groups.empty());
    output.table(report::against_line(row));
  }

  std::string obstacle = obstacle_to_verdict(log, whole, adopted);
  if (obstacle.empty())
    obstacle = runs.are_complete() ? no_estimates : "the simulation did not complete";
  const calibration::Evidence evidence{.shows_sockets = log.settings.uses_sockets,
                                       .detailed_bytes = largest.is_loose() ? 0
                                                         : has_detail
                                                             ? points.back().bytes
                                                             : kMaxSimulatedBytes / whole.ranks()};
  const calibration::Diagnosis diagnosis = obstacle.empty()
                                               ? diagnose_rows(quick, evidence, rows)
                                               : calibration::Diagnosis{.reason = obstacle};
  const std::string finding =
      verdict_text(diagnosis) + " " + report::against_finding(log, largest, rows);
  output.table("#\n" + report::nccl_comment("Finding", finding));
  json::object against = report::against_json(log, assumed, rows, finding);
  for (const auto& [key, value] : diagnosis_json(diagnosis)) against[key] = value;
  json::object results = runs.results(setup.ignored);
  results["against"] = std::move(against);
  return output.finish(results);
}

}  // namespace weft::cli
