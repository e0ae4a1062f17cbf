#include "weft/cli/probes.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>

#include "weft/cli/common.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/workload/engine_sites.h"
#include "weft/report/perfetto.h"

namespace weft::cli {
namespace {

using plan::EngineSite;
using plan::Scenario;

const std::string& switch_at(const Scenario& scenario, const EngineSite& site) {
  return scenario.graph.switches[site.switch_index].name;
}

bool is_in_rtl(const Scenario& scenario, const EngineSite& site) {
  return scenario.settings.engines.kind_at(switch_at(scenario, site)) !=
         scenario::EngineKind::Model;
}

std::vector<EngineSite> sites_for(const char* option, const Scenario& scenario) {
  std::vector<EngineSite> sites = engine_sites(scenario);
  if (sites.empty())
    throw InputError({option}, "no switch reduces in this run; see workload.algorithm: sharp");
  return sites;
}

EngineSite site_to_record(const ProbeOptions& options, const Scenario& scenario) {
  std::vector<EngineSite> sites = sites_for("--record", scenario);
  std::stable_partition(sites.begin(), sites.end(),
                        [&](const EngineSite& site) { return is_in_rtl(scenario, site); });
  const EngineSite first = sites.front();
  std::erase_if(sites, [&](const EngineSite& site) {
    return !options.record_switch.empty() && switch_at(scenario, site) != options.record_switch;
  });
  if (sites.empty()) {
    throw InputError({"--record-switch"},
                     fmt::format("{} is not a switch of an aggregation tree, as {} is",
                                 quote(options.record_switch), switch_at(scenario, first)));
  }
  for (const EngineSite& site : sites) {
    if (options.record_tree.value_or(site.tree) == site.tree) return site;
  }
  throw InputError({"--record-tree"},
                   fmt::format("no such tree passes through {}; tree {} does",
                               switch_at(scenario, sites.front()), sites.front().tree));
}

topology::End port_to_capture(const ProbeOptions& options, const Scenario& scenario) {
  const std::string& link = options.pcap_link;
  if (options.pcap_rtl.empty()) return report::find_port(scenario.graph, link.empty() ? "0" : link);
  if (options.pcap_rtl != "in" && options.pcap_rtl != "out")
    throw InputError({"--pcap-rtl"}, quote(options.pcap_rtl) + " is not in or out");
  if (scenario.rtl_senders.empty())
    throw InputError({"--pcap-rtl"}, "no link has RTL in this run; see rtl_link.between");
  const topology::End& first = scenario.rtl_senders.front();
  const topology::End port = link.empty() ? first : report::find_port(scenario.graph, link);
  if (scenario.sends_through_rtl(port)) return port;
  throw ConfigError(fmt::format("{} does not send through RTL, as {} does",
                                scenario.graph.port_name(port), scenario.graph.port_name(first)));
}

template <class Step>
void blaming(const char* option, const Step& step) {
  try {
    step();
  } catch (const ConfigError& error) {
    throw InputError({option}, error.what());
  }
}

}  // namespace

Probes::Probes(const ProbeOptions& options, const Scenario& scenario)
    : recording_path_(options.record) {
  for (const auto& [option, file] :
       {std::pair("--record", options.record), std::pair("--waves", options.waves),
        std::pair("--pcap", options.pcap)}) {
    if (scenario.is_loose() && !file.empty())
      throw InputError({option}, "it needs packets, and sim.detail is loose");
  }
  if (!options.trace.empty()) {
    for (const std::string& other : {options.record, options.waves, options.pcap}) {
      if (other == options.trace) throw InputError({"--trace"}, "another option has that file");
    }
    trace_.emplace("--trace", options.trace);
  }
  if (!options.record.empty()) {
    if (options.record == options.waves) throw InputError({"--record"}, "--waves has that file");
    recorder_ = std::make_unique<cycle::Recorder>(
        cycle::Recorder{site_to_record(options, scenario), recording_});
  }
  if (!options.waves.empty()) open_waves(options.waves, scenario);
  if (!options.pcap.empty()) open_capture(options, scenario);
  if (recorder_) recording_.open(recording_path_);
  check_recording();
}

void Probes::open_waves(const std::string& path, const Scenario& scenario) {
  const bool has_link_rtl = !scenario.rtl_senders.empty();
  const bool has_engine_rtl =
      std::ranges::any_of(has_link_rtl ? engine_sites(scenario) : sites_for("--waves", scenario),
                          std::bind_front(is_in_rtl, std::cref(scenario)));
  if (!has_engine_rtl && !has_link_rtl)
    throw InputError({"--waves"}, "no engine is in RTL; add --set reduction.engine=rtl");
  if (has_engine_rtl && has_link_rtl) {
    throw InputError({"--waves"},
                     "a file has one clock, so it shows the engines or the RTL on links; add --set "
                     "reduction.engine=model or --set rtl_link.design=none");
  }
  blaming("--waves", [&] {
    if (has_engine_rtl) waves_ = std::make_unique<Waves>(path);
    if (has_link_rtl) stream_waves_ = std::make_unique<StreamWaves>(path);
  });
}

void Probes::open_capture(const ProbeOptions& options, const Scenario& scenario) {
  if (options.pcap == options.waves || options.pcap == options.record)
    throw InputError({"--pcap"}, "another option has that file");
  std::uint64_t limit = 0;
  Parameters parameters;
  read_option(parameters.size("--pcap-limit", limit, {1_KiB, 1024_GiB}, {}), options.pcap_limit);
  blaming("--pcap-link", [&] { tap_.port = port_to_capture(options, scenario); });
  blaming("--pcap", [&] {
    capture_ = std::make_unique<report::Capture>(options.pcap, scenario, tap_.port, limit);
  });
  if (options.pcap_rtl.empty()) {
    tap_.on_frame = std::bind_front(&report::Capture::add, capture_.get());
  } else {
    (options.pcap_rtl == "in" ? tap_.on_rtl_input : tap_.on_rtl_output) =
        std::bind_front(&report::Capture::add_bytes, capture_.get());
  }
}

void Probes::write_trace(const Scenario& scenario, const results::Results& results) const {
  if (!trace_) return;
  trace_->write(report::perfetto_trace(scenario, results));
  if (results.recording && results.recording->spans_left_out > 0) {
    print_warnings({fmt::format("--trace: it holds each host's first operations, and leaves out {}",
                                readable_count(results.recording->spans_left_out))});
  }
}

void Probes::close() {
  if (recorder_ && recorder_->writer) recorder_->writer->finish();
  if (waves_) blaming("--waves", [&] { waves_->close(); });
  if (stream_waves_) blaming("--waves", [&] { stream_waves_->close(); });
  if (capture_) {
    blaming("--pcap", [&] { capture_->close(); });
    if (const std::optional<Time> time = capture_->cut_off()) {
      print_warnings({fmt::format("--pcap: the capture reached --pcap-limit, and stops at {}",
                                  readable_time(*time))});
    }
  }
  check_recording();
}

void Probes::check_recording() const {
  if (recording_) return;
  throw InputError({"--record"}, fmt::format("cannot write {}: {}", printable(recording_path_),
                                             std::strerror(errno)));
}

}  // namespace weft::cli
