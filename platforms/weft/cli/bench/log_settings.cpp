#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "weft/cli/bench/bench_log.h"
#include "weft/core/error.h"
#include "weft/core/text.h"
#include "weft/plan/workload/nccl_planner.h"
#include "weft/scenario/calibration_file.h"

namespace weft::cli {
namespace {

/// The preset of a GPU that a log names, or nothing. PCIe cards have no NVSwitch.
std::string chip_named(const std::string& device) {
  std::set<std::string> words;
  boost::split(words, lower_case(device), boost::is_any_of(" -_"));
  if (words.contains("pcie") || words.contains("nvl")) return {};
  for (const std::string& name : scenario::preset_names(scenario::PresetKind::Gpu)) {
    if (words.contains(name)) return name;
  }
  return {};
}

/// The InfiniBand that these GPUs are sold with.
std::string usual_fabric(const std::string& chip) {
  return chip == "v100"          ? "infiniband-edr"
         : chip == "a100"        ? "infiniband-hdr"
         : chip.ends_with("300") ? "infiniband"
                                 : "infiniband-ndr";
}

class SettingsAdopter {
 public:
  SettingsAdopter(const readers::NcclSweep& log, scenario::Document& document)
      : log_(log), document_(document) {}

  void take_gpu() {
    const std::string chip = chip_named(log_.device);
    const bool is_mixed =
        !log_.other_device.empty() && (chip.empty() || chip_named(log_.other_device) != chip);
    if (is_mixed) {
      result.unknown_gpu = fmt::format("the log mixes {} with {}, and Weft gives all ranks one GPU",
                                       quote(log_.device), quote(log_.other_device));
    } else if (chip.empty() && !log_.device.empty() && !has("gpu.chip") &&
               !has(scenario::kCalibrationKey)) {
      result.unknown_gpu =
          fmt::format("Weft has no preset of {}; name the nearest with --set gpu.chip=NAME",
                      quote(log_.device));
    }
    if (chip.empty()) return;
    offer("gpu.chip", chip);
    if (has("fabric") || has("nic.chip") || has("switch.chip") || has("link.rate")) return;
    offer("fabric", usual_fabric(chip));
    if (log_.placement.domain_count() == 1) return;
    result.assumed +=
        fmt::format(" The fabric is {}, as is usual for the {}; if not, give --fabric.",
                    usual_fabric(chip), chip);
  }

  /// The options that the user typed prevail.
  void take_calls(const NcclArguments& arguments) {
    const readers::NcclSettings& settings = log_.settings;
    const auto calls = settings.is_blocking ? std::optional(1U) : settings.iterations;
    if (calls && !arguments.has('n') && !arguments.has('z') &&
        !document_.find("workload.iterations")->from_option)
      document_.set("workload.iterations", std::to_string(*calls), log_.where.text());
    constexpr const char* kGraph = "workload.nccl.graph";
    constexpr const char* kGpus = "workload.nccl.gpus_per_thread";
    if (settings.is_graph && !arguments.has('G') && !has(kGpus)) offer(kGraph, "true");
    if (settings.gpus_per_thread > 1U && !arguments.has('g') &&
        !scenario_at(document_, 0).settings.software.nccl.graph)
      offer(kGpus, std::to_string(*settings.gpus_per_thread));
  }

  void take_variables() {
    take_list("nccl_proto", "workload.nccl.protocol", &SettingsAdopter::take_protocols);
    take_list("nccl_algo", "workload.algorithm", &SettingsAdopter::take_algorithms);
    if (const auto size = number("nccl_buffsize"))
      offer("workload.nccl.buffer", std::to_string(*size));
    if (const auto pairs = number("nccl_ib_qps_per_connection"))
      offer("workload.nccl.queue_pairs", std::to_string(*pairs));
    if (number("nccl_nvls_enable") == 0U) offer("workload.nccl.nvls", "false");
    if (number("nccl_collnet_enable") == 1U) offer("workload.nccl.collnet", "true");
    if (number("nccl_pxn_disable") == 1U) offer("workload.nccl.pxn", "false");
    take_channels();
  }

  AdoptedSettings result;

 private:
  using Names = std::set<std::string>;

  bool has(std::string_view key) const { return document_.find(key) != nullptr; }

  void offer(const char* key, const std::string& value) {
    const scenario::Document::Entry* const given = document_.find(key);
    if (given == nullptr) return document_.set(key, value, log_.where.text());
    if (key != std::string_view("gpu.chip") || equal_ignoring_case(given->value.text, value))
      return;
    result.departs.push_back(message_at(log_.where,
                                        "the GPU is {} in the log, but {} in the simulation", value,
                                        printable(given->value.text)));
  }

  std::optional<std::uint64_t> number(const std::string& variable) const {
    const auto found = log_.settings.environment.find(variable);
    try {
      if (found != log_.settings.environment.end()) return parse_count(found->second);
    } catch (const ConfigError&) {
      return std::nullopt;  // NCCL keeps its default, as it does for -2
    }
    return std::nullopt;
  }

  void take_list(const std::string& variable, const char* key,
                 bool (SettingsAdopter::*take)(const Names&)) {
    const auto found = log_.settings.environment.find(variable);
    if (found == log_.settings.environment.end() || has(key)) return;
    Names names;
    boost::split(names, found->second, boost::is_any_of(","));
    if ((this->*take)(names)) return;
    result.departs.push_back(message_at(
        log_.where, "Weft cannot follow the log's {} of {}; set {} to one value, or to auto",
        variable == "nccl_algo" ? "NCCL_ALGO" : "NCCL_PROTO", quote(found->second), key));
  }

  bool take_protocols(const Names& names) {
    const Names all{"ll", "ll128", "simple"};
    if (names.size() != 1 || !all.contains(*names.begin())) return names == all;
    offer("workload.nccl.protocol", *names.begin());
    return true;
  }

  bool take_algorithms(const Names& names) {
    if (names == Names{"ring", "tree"} || names == Names{"^nvls", "nvlstree"}) {
      offer("workload.nccl.nvls", "false");
      return true;
    }
    for (const workload::Algorithm& algorithm : workload::kAlgorithms) {
      std::string name(algorithm.name);
      std::erase(name, '-');
      if (names != Names{name}) continue;
      // A collective that lacks the algorithm runs as it would without the variable.
      if (plan::NcclPlanner::has(algorithm, *log_.kind))
        offer("workload.algorithm", std::string(algorithm.name));
      return true;
    }
    return false;
  }

  /// The variables bound what NCCL's search finds.
  void take_channels() {
    const auto min = number("nccl_min_nchannels");
    const auto max = number("nccl_max_nchannels");
    if ((!min && !max) || has("workload.channels")) return;
    scenario::Document ring = document_;
    ring.set("workload.algorithm", "ring", "bench");
    const std::uint64_t found = scenario_at(ring, 1_GiB).workload.collectives.front().channels;
    const std::uint64_t bounded = std::clamp<std::uint64_t>(
        std::min(std::max(found, min.value_or(0)), max.value_or(64)), 1, 64);
    if (bounded != found) offer("workload.nccl.channels", std::to_string(bounded));
  }

  const readers::NcclSweep& log_;
  scenario::Document& document_;
};

}  // namespace

AdoptedSettings adopt_settings(const readers::NcclSweep& log, const NcclArguments& arguments,
                               scenario::Document& document) {
  SettingsAdopter adopter(log, document);
  adopter.take_gpu();
  adopter.take_calls(arguments);
  adopter.take_variables();
  return adopter.result;
}

}  // namespace weft::cli
