#include "weft/cycle/simulate.h"

#include "weft/analysis/analysis.h"
#include "weft/cycle/advance.h"
#include "weft/cycle/measure/fault_meter.h"
#include "weft/cycle/measure/measure.h"
#include "weft/cycle/measure/sampler.h"
#include "weft/mpi/share.h"

namespace weft::cycle {
namespace {

using results::Results;

/// A platform's run, with stops for whatever reads it on the way.
class MeteredRun {
 public:
  MeteredRun(Platform& platform, const runtime::RunOptions& options)
      : platform_(platform), options_(options), advance_(platform, options), faults_(platform) {
    const auto [records, records_spans] =
        mpi::broadcast(platform.team, std::pair(options.records, options.records_spans));
    if (records) sampler_.emplace(platform, records_spans);
    if (const auto& plan = platform.run.scenario.synthetic) periods_.emplace(*plan);
  }

  Results run() {
    std::optional<results::Window> window;
    if (platform_.run.scenario.settings.sim.measure_until > 0_ps) window = measure_window();
    if (options_.run_programs) {
      options_.run_programs(platform_);
      is_cut_short_ = !std::ranges::all_of(platform_.own_hosts,
                                           [](Host* host) { return host->runner().finished(); });
      if (!is_cut_short_) advance_.until(kNever);
    } else {
      run_metered(kNever);
    }
    Results results = take_results();
    results.faults = faults_.report(results);
    if (sampler_) results.recording = sampler_->report(results);
    results.window = std::move(window);
    return results;
  }

 private:
  /// Only the root process gets full results. The others get the status and the finish time.
  Results take_results() {
    runtime::Outcome outcome = take_outcome(platform_);
    outcome.is_cut_short = is_cut_short_;
    if (periods_) outcome.synthetic = periods_->result();
    Results results{.finish = outcome.finish};
    if (platform_.team.is_root()) results = analysis::conclude(outcome);
    if (platform_.team.is_root() && options_.gather_counters)
      results.counters = analysis::list_counters(platform_.run.scenario, outcome.chips.value());
    results.status = mpi::broadcast(platform_.team, results.status);
    return results;
  }

  void run_sampled(Time end) {
    while (sampler_ && sampler_->next() < end && !advance_.has_failed() &&
           !advance_.has_drained()) {
      const Time next = sampler_->next();
      advance_.until(next);
      sampler_->read(next);
    }
    advance_.until(end);
  }

  void run_periods(Time end) {
    while (periods_ && periods_->next() < end) {
      run_sampled(periods_->next());
      periods_->add(read_traffic(platform_, periods_->next()));
      if (!periods_->result()) continue;
      for (TrafficGenerator* const generator : platform_.own_generators) generator->stop();
    }
    run_sampled(end);
  }

  void run_metered(Time end) {
    for (Time next = faults_.next(); next < end; next = faults_.next()) {
      if (next > 0_ps && advance_.has_drained()) break;
      run_periods(next);
      if (advance_.has_failed()) break;
      faults_.read(next);
    }
    run_periods(end);
  }

  results::Window measure_window() {
    const auto& sim = platform_.run.scenario.settings.sim;
    run_metered(sim.measure_from);
    const results::Window before = gather_window(platform_, sim.measure_from);
    run_metered(sim.measure_until);
    results::Window window = gather_window(platform_, sim.measure_until);
    window.from = before.until;
    for (std::size_t flow = 0; flow < window.flow_bytes.size(); ++flow)
      window.flow_bytes[flow] -= std::min(before.flow_bytes[flow], window.flow_bytes[flow]);
    for (std::size_t chip = 0; chip < window.switches.size(); ++chip) {
      window.switches[chip].pauses_sent -= before.switches[chip].pauses_sent;
      window.switches[chip].pauses_received -= before.switches[chip].pauses_received;
      window.switches[chip].ecn_marks -= before.switches[chip].ecn_marks;
    }
    return window;
  }

  Platform& platform_;
  const runtime::RunOptions& options_;
  Advance advance_;
  FaultMeter faults_;
  std::optional<Sampler> sampler_;
  std::optional<runtime::SamplePeriods> periods_;
  bool is_cut_short_ = false;
};

}  // namespace

Results simulate(const plan::Scenario& scenario, const runtime::RunOptions& options) {
  auto platform = std::make_unique<Platform>("fabric", scenario, options);
  Results results = MeteredRun(*platform, options).run();
  runtime::measure_processes(*options.team, results);
  // SystemC searches all its modules for each one that is destroyed.
  constexpr std::size_t kMaxCablesToDestroy = 2048;
  [[maybe_unused]] static Platform* volatile left_to_exit = nullptr;
  if (scenario.graph.cables.size() +
          scenario.place_in_server.size() * scenario.settings.server.links >
      kMaxCablesToDestroy)
    left_to_exit = platform.release();
  return results;
}

}  // namespace weft::cycle
