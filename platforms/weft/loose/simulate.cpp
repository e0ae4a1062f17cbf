#include "weft/loose/simulate.h"

#include "weft/analysis/analysis.h"
#include "weft/loose/replays.h"
#include "weft/runtime/runner.h"

namespace weft::loose {
namespace {

using results::Recording;
using topology::End;
using topology::NodeKind;

/// Of a host's time in sending. Below this, bursts that take turns are within a few percent of
/// packets.
constexpr double kMaxContention = 0.04;

/// Whether steps that each wait for a message set much of the run's pace. Bursts give only roughly
/// which of several messages ends first.
bool waits_for_single_messages(const plan::Scenario& scenario, const results::Results& results) {
  constexpr double kBusyLinks = 0.95;
  constexpr double kMaxExposed = 0.4;
  constexpr std::uint64_t kShortRun = 1U << 20;  // in packets; a pipeline's filling counts
  const Totals& totals = results.totals;
  if (totals.data_packets == 0 || results.why.achieved > kBusyLinks) return false;
  const bool has_stages = totals.scale_up_bytes > 0 || scenario.settings.host.has_pcie();
  const auto has_steps = [&](const workload::Collective& coll) {
    const bool fills = totals.data_packets < kShortRun && (has_stages || coll.kind->has_root());
    return coll.is_listed && (coll.library != workload::Library::None || fills);
  };
  const auto is_exposed = [](const results::Job& job) {
    if (!job.exposed || !job.times) return false;
    constexpr auto kPipeline = static_cast<std::size_t>(workload::Axis::Pipeline);
    const Time bubble = job.training ? job.training->exposed[kPipeline] : 0_ps;
    return to_ps(*job.exposed - bubble) > kMaxExposed * to_ps(job.times->mean - bubble);
  };
  return std::ranges::any_of(scenario.workload.collectives, has_steps) ||
         std::ranges::any_of(results.jobs, is_exposed);
}

class LooseRun {
 public:
  LooseRun(plan::Scenario& scenario, const runtime::RunOptions& options,
           const TimeFlows& time_flows)
      : options_(options),
        bytes_(bytes_moved(scenario.workload)),
        run_(scenario),
        network_(run_, Network::Inside::Faulty),
        transients_(scenario, network_.is_sprayed(), time_flows),
        mover_(calendar_, network_, bytes_, scenario.loose.is_affordable ? nullptr : &transients_),
        hosts_(run_, calendar_, network_, mover_, merge_slices(scenario), nullptr),
        replays_(scenario, run_, calendar_, network_, mover_, hosts_) {}

  std::optional<results::Results> run() {
    if (options_.records_spans) runtime::keep_spans(run_);
    drain();
    const auto is_held_up = [](const Contention& sender) {
      return sender.share() > kMaxContention;
    };
    if (run_.scenario.loose.is_affordable && std::ranges::any_of(hosts_.senders(), is_held_up))
      return std::nullopt;
    replays_.settle();
    const runtime::Outcome outcome = take_outcome();
    results::Results results = analysis::conclude(outcome);
    const bool is_rough = waits_for_single_messages(run_.scenario, results);
    if (run_.scenario.loose.is_affordable && is_rough) return std::nullopt;
    for (const plan::Fault& fault : run_.scenario.faults.listed)
      results.faults.push_back({.recovery = mover_.recovery_from(fault.at)});
    if (options_.records) results.recording = record(outcome);
    const std::uint64_t reused = hosts_.reused_packets();
    results.detail = {transients_.packets(), results.totals.data_packets - reused, reused,
                      transients_.samples()};
    if (transients_.samples() > 0 &&
        4 * std::ranges::max(hosts_.senders(), {}, &Contention::lost).lost() > results.finish) {
      results.caveats.emplace_back(
          "congestion decides this run's time, and samples of it can be off by 30% or more; raise "
          "sim.packet_budget to simulate all of it");
    } else if (is_rough) {
      results.caveats.emplace_back(
          "waits for single messages decide this run's time, which can be off by 20% or more; "
          "raise "
          "sim.packet_budget to simulate all of it");
    }
    if (!transients_.failure().empty()) {
      results.status = results::Status::Failed;
      results.problems.push_back(transients_.failure());
    }
    return results;
  }

 private:
  /// Runs to the end, and samples the delivered bytes. The step doubles to bound the samples.
  void drain() {
    constexpr std::size_t kMaxSteps = 256;
    auto reported = std::chrono::steady_clock::now();
    while (calendar_.next_event() != kNever) {
      if (delivered_.size() == kMaxSteps) {
        for (std::size_t pair = 0; pair < kMaxSteps / 2; ++pair)
          delivered_[pair] = delivered_[2 * pair + 1];
        delivered_.resize(kMaxSteps / 2);
        step_ *= 2;
      }
      calendar_.run_before(step_ * (std::ssize(delivered_) + 1));
      delivered_.push_back(hosts_.totals().delivered_bytes);
      for (const workload::Tally& job : run_.jobs) delivered_.back() += job.folded_bytes;
      const auto now = std::chrono::steady_clock::now();
      if (!options_.on_progress || now - reported < options_.progress_interval) continue;
      options_.on_progress(
          {calendar_.now(), delivered_.back(), static_cast<std::uint64_t>(bytes_)});
      reported = now;
    }
  }

  std::vector<Time> sending_times(NodeKind kind, std::uint32_t node) const {
    std::vector<Time> times(run_.scenario.graph.node({kind, node}).ports.size());
    for (End end{kind, node}; end.port < times.size(); ++end.port)
      times[end.port] = network_.busy(end);
    return times;
  }

  runtime::HostMeasurements measure(std::uint32_t host, Time finish) const {
    runtime::HostMeasurements measured{.software = run_.runners[host]->state(finish),
                                       .fabric_bytes = hosts_.received(host).from_fabric,
                                       .scale_up_bytes = hosts_.received(host).in_server,
                                       .sending = sending_times(NodeKind::Host, host)};
    for (std::uint32_t nic = 0; nic < run_.scenario.settings.host.nics; ++nic) {
      const Network::Card& card = network_.card(host, nic);
      // In whole nanoseconds, as PCIe's counters give them under cycle timing.
      runtime::NicLoad load{card.to_memory.busy / 1_ns * 1_ns, card.from_memory.busy / 1_ns * 1_ns};
      for (const Resource& core : card.cores)
        load.busiest_core = std::max(load.busiest_core, core.busy);
      measured.nics.push_back(load);
    }
    return measured;
  }

  runtime::Outcome take_outcome() {
    const plan::Scenario& scenario = run_.scenario;
    runtime::Outcome outcome{.run = run_, .totals = hosts_.totals()};
    for (const runtime::Runner* const runner : run_.runners)
      outcome.finish = std::max(outcome.finish, runner->last_finish());
    for (std::uint32_t host = 0; host < scenario.hosts(); ++host)
      outcome.hosts.push_back(measure(host, outcome.finish));
    for (std::uint32_t chip = 0; chip < scenario.graph.switches.size(); ++chip)
      outcome.switches.push_back({sending_times(NodeKind::Switch, chip)});
    for (const auto& [site, engine] : network_.engines()) {
      Time& reducing = outcome.switches[site.second].reducing;
      reducing = std::max(reducing, engine.busy);
    }
    return outcome;
  }

  Recording record(const runtime::Outcome& outcome) {
    Recording recording{.step = step_, .end = outcome.finish};
    delivered_.resize(std::clamp<std::size_t>(ceil_div(outcome.finish.count(), step_.count()), 1,
                                              delivered_.size()));
    delivered_.back() = hosts_.totals().delivered_bytes;
    std::uint64_t before = 0;
    for (const std::uint64_t bytes : delivered_)
      recording.delivered_bytes.push_back(static_cast<float>(bytes - std::exchange(before, bytes)));
    outcome.for_each_port([&](const End& end) {
      recording.loads.push_back(
          {static_cast<float>(to_ns(outcome.busy(end)) / to_ns(std::max(outcome.finish, 1_ps)))});
    });
    runtime::take_spans(run_, mpi::Team::alone(), recording);
    return recording;
  }

  const runtime::RunOptions& options_;
  double bytes_;
  runtime::RunState run_;
  Calendar calendar_;
  Network network_;
  Transients transients_;
  Mover mover_;
  Hosts hosts_;
  Replays replays_;
  Time step_ = 10_us;
  std::vector<std::uint64_t> delivered_;  // by the end of each step
};

}  // namespace

std::optional<results::Results> simulate(plan::Scenario scenario,
                                         const runtime::RunOptions& options,
                                         const TimeFlows& time_flows) {
  if (scenario.loose.is_affordable && scenario.loose.needs_packets) return std::nullopt;
  std::optional<results::Results> results = LooseRun(scenario, options, time_flows).run();
  if (results) runtime::measure_processes(mpi::Team::alone(), *results);
  return results;
}

}  // namespace weft::loose
