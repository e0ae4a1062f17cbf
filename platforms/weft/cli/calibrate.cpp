#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "weft/calibration/fit.h"
#include "weft/calibration/health.h"
#include "weft/cli/bench/bench_log.h"
#include "weft/cli/common.h"
#include "weft/report/whole_file.h"
#include "weft/results/json.h"
#include "weft/scenario/calibration_file.h"
#include "weft/workload/readers/nccl/nccl_names.h"

namespace weft::cli {
namespace {

constexpr std::size_t kMaxTables = 64;

/// Whether a scenario's key says what to run or how, and not what the cluster is.
bool is_about_the_run(std::string_view key) {
  if (key.starts_with("workload.")) return !key.starts_with("workload.nccl.");
  return key == "workload" || key == "topology.hosts" || key == scenario::kFaultsKey ||
         key.starts_with("sim.") || key.starts_with("bill.");
}

/// The scenario's cluster, under the options.
scenario::Document described_cluster(const CalibrateOptions& wanted, const CommonOptions& options) {
  scenario::Document document("calibrate");
  if (wanted.scenario.empty()) {
    document.set("weft", "1", "calibrate");
  } else {
    document = scenario::Document::load(wanted.scenario);
    for (const auto& [key, entry] : std::map(document.entries())) {
      if (is_about_the_run(key)) document.erase(key);
    }
  }
  if (!wanted.fabric.empty()) document.apply_option("fabric=" + wanted.fabric, "--fabric");
  document.apply_options(options.assignments, options.seed);
  for (const char* key : {"workload.kind", "workload.size", "workload.file", "workload.flows",
                          "workload.collectives", "workload.jobs"}) {
    if (const auto* const entry = document.find(key))
      throw InputError(entry->where, "calibrate takes its workloads from the logs");
  }
  return document;
}

const workload::CollectiveKind* hinted_kind(const std::string& name) {
  if (name.empty()) return nullptr;
  const auto* const kind = find_row(workload::kCollectives, readers::collective_of_program(name));
  if (kind != nullptr && kind->has_data()) return kind;
  throw InputError({"--collective"}, "{} is not a collective that both Weft and nccl-tests have",
                   quote(name));
}

/// The cluster as it ran one table. Refuses a table that the simulation would not reproduce.
calibration::Sweep sweep_on(const scenario::Document& cluster, readers::NcclSweep log) {
  const auto refuse = [&](std::string_view cause) { throw InputError(log.where, cause); };
  if (log.settings.is_distorted)
    refuse("a fit needs the times of correct calls that are made one by one, without -m or -z 1");
  if (!log.groups.empty()) refuse("a fit needs a run that is not split into groups");

  BenchSetup setup{log.kind, cluster};
  setup.document.set("workload.kind", std::string(log.kind->name), log.where.text());
  adopt_log(log, setup.document);
  const plan::Scenario empty = complete_cluster(setup, {});
  if (empty.workload.collectives.front().library != workload::Library::Nccl)
    refuse("a log of nccl-tests can be fitted only with workload.library: nccl");
  const AdoptedSettings adopted = adopt_settings(log, {}, setup.document);
  if (!adopted.unknown_gpu.empty()) refuse(adopted.unknown_gpu);
  for (const auto& messages : {departures(log, empty), adopted.departs}) {
    if (!messages.empty()) throw ConfigError(messages.front());
  }
  if (log.placement.hosts.empty() && cluster.find("server.gpus") == nullptr &&
      empty.graph.scale_up.server_of_host.empty())
    refuse("the log does not say which ranks share a server; give --set server.gpus=N");

  calibration::Setup quick(setup.document);
  const plan::Scenario largest = quick.at(log.points.back().bytes);
  if (calibration::crosses_fabric(largest) &&
      (log.settings.uses_sockets || largest.transport().runs_on_cores))
    refuse("this run used sockets in place of RDMA, whose costs would pass for NCCL's own");
  if (const std::string assumed = log.placement.assumed + adopted.assumed; !assumed.empty())
    log.warnings.push_back(message_at(log.where, "assumed: {}", trim(assumed)));
  return {std::move(log), std::move(quick)};
}

std::vector<calibration::Sweep> read_sweeps(const CalibrateOptions& wanted,
                                            const scenario::Document& cluster) {
  readers::NcclRequest request = log_request({hinted_kind(wanted.collective), cluster});
  if (!wanted.hosts.empty()) {
    Parameters parameters;
    read_option(parameters.count("--hosts", request.ranks.emplace(), {2, topology::kMaxHosts}, {}),
                wanted.hosts);
  }
  std::vector<calibration::Sweep> sweeps;
  for (const std::string& file : wanted.logs) {
    for (readers::NcclSweep& log : read_nccl_sweeps(TextFile::load(file, {file}), request)) {
      if (sweeps.size() == kMaxTables)
        throw InputError(log.where, "a fit takes at most {} tables", kMaxTables);
      sweeps.push_back(sweep_on(cluster, std::move(log)));
    }
  }
  const auto chip_of = [](const calibration::Sweep& sweep) {
    return sweep.setup.at(0).settings.software.gpu.chip;
  };
  for (const calibration::Sweep& sweep : sweeps) {
    if (chip_of(sweep) == chip_of(sweeps.front())) continue;
    throw InputError(sweep.log.where, "the GPU is {} here, but {} in {}; a calibration is of one",
                     chip_of(sweep), chip_of(sweeps.front()), sweeps.front().log.where.text());
  }
  return sweeps;
}

/// The constants could mimic a fault of the fabric, and would then mislead about every other.
void refuse_if_sick(const calibration::Sweep& sweep) {
  using calibration::Verdict;
  if (!calibration::crosses_fabric(sweep.setup.at(0))) return;
  // Loose timing leaves out what packets cost, so small calls are simulated where that is cheap.
  const std::uint64_t detailed_bytes = sweep.log.ranks <= 64 ? 64_MiB / sweep.log.ranks : 0;
  const calibration::Diagnosis diagnosis =
      diagnose(sweep.setup, {.points = sweep.log.points, .detailed_bytes = detailed_bytes});
  const double at_largest = diagnosis.healthy.value().at_largest;
  if (diagnosis.fault == nullptr && diagnosis.verdict != Verdict::Faster &&
      at_largest <= diagnosis.band_at_largest) {
    if (at_largest <= calibration::kHealthyBand) return;
    return print_warnings({message_at(
        sweep.log.where,
        "the largest sizes take {:.2f} times the simulated time, and the log ends too soon to show "
        "whether a fault is the cause; measure up to 1 GiB",
        at_largest)});
  }
  throw InputError(
      sweep.log.where,
      "a fit would hide what is wrong with this run. {} If the cluster is as it should "
      "be, describe it with --fabric and --set, or give --assume-healthy.",
      verdict_text(diagnosis));
}

/// `--out *.log` would take the first log for the output, so any log is kept too.
void refuse_to_overwrite(const std::string& out, const CalibrateOptions& wanted,
                         const scenario::Document& cluster) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!fs::is_regular_file(out, ignored)) return;
  std::vector<fs::path> inputs(wanted.logs.begin(), wanted.logs.end());
  inputs.emplace_back(wanted.scenario);
  const fs::path folder = fs::path(wanted.scenario).parent_path();
  for (const auto& [key, entry] : cluster.entries()) {
    if (key.ends_with(".file") || key == scenario::kCalibrationKey)
      inputs.push_back((entry.from_option ? fs::path() : folder) / entry.value.text);
  }
  for (const fs::path& input : inputs) {
    if (fs::equivalent(input, out, ignored))
      throw InputError({"--out"}, "{} is an input, and would be overwritten", quote(out));
  }
  try {
    readers::read_nccl_log(TextFile::load(out, {"--out"}));
  } catch (const InputError&) {
    return;
  }
  throw InputError({"--out"}, "{} is a log of nccl-tests, and would be overwritten", quote(out));
}

}  // namespace

int calibrate(const CalibrateOptions& wanted, const CommonOptions& options) {
  const scenario::Document cluster = described_cluster(wanted, options);
  refuse_to_overwrite(options.out, wanted, cluster);
  const report::WholeFile out("--out", options.out);
  const std::vector<calibration::Sweep> sweeps = read_sweeps(wanted, cluster);
  for (const calibration::Sweep& sweep : sweeps) print_warnings(sweep.log.warnings);
  if (const std::vector<std::string>& keys = sweeps.front().setup.dropped; !keys.empty()) {
    print_warnings(
        {fmt::format("the fit uses loose timing, which does not model {}", fmt::join(keys, ", "))});
  }
  if (!wanted.assumes_health) std::ranges::for_each(sweeps, refuse_if_sick);

  const calibration::Fit fit = fit_constants(sweeps);
  print_warnings(fit.warnings);
  out.write(fit_file(fit, sweeps));
  if (options.json) {
    boost::json::object results = fit_json(fit, sweeps);
    results["file"] = printable(options.out);
    print(results::format_json(results));
  } else {
    print(fmt::format("{}\nWrote {}. A scenario names it with workload.calibration.\n",
                      fit_summary(fit, sweeps), printable(options.out)));
  }
  return kSuccess;
}

}  // namespace weft::cli
