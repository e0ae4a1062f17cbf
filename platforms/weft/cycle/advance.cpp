#include "weft/cycle/advance.h"

#include "weft/cycle/measure/measure.h"
#include "weft/mpi/share.h"

namespace weft::cycle {

using sc_core::sc_start;
using sc_core::sc_start_of_simulation_invoked;

Advance::Advance(Platform& platform, const runtime::RunOptions& options)
    : platform_(platform),
      options_(options),
      next_report_(WallClock::now() + options.progress_interval) {
  // A process may have no chip.
  sc_core::sc_report_handler::set_actions(sc_core::SC_ID_NO_SC_START_ACTIVITY_,
                                          sc_core::SC_DO_NOTHING);
}

void Advance::until(Time end) {
  if (has_failed_) return;
  platform_.for_each_domain([end](Domain& domain) { domain.set_fence(end); });
  if (end == 0_ps) return;
  platform_.boundary ? run_with_others(end, *platform_.boundary) : run_alone(end);
}

// In slices, so that progress needs no process of its own in the simulation.
void Advance::run_alone(Time end) {
  if (!sc_start_of_simulation_invoked()) sc_start(sc_core::SC_ZERO_TIME);
  while (!platform_.failure() && kernel_.now() < end && next_event() != kNever) {
    sc_start(kernel_.delay_until(std::min(next_event() + 1_us, end)));
    if (is_report_due()) report_progress();
  }
  has_failed_ = platform_.failure().has_value();
}

// What is sent from `next` on arrives a latency later, so each kernel can run to just before then.
void Advance::run_with_others(Time end, ProcessBoundary& boundary) {
  const Time window = std::min<Time>(boundary.latency() - 1_ps, 1_ms);
  for (Time next = kernel_.now(); !has_failed_ && kernel_.now() < end && next != kNever;) {
    const Time stop = std::min(next + window, end);
    boundary.set_fence(stop);
    sc_start(kernel_.delay_until(stop));
    const bool fails = platform_.failure().has_value();
    const ProcessBoundary::Status status =
        boundary.exchange({fails ? kNever : next_event(), fails, is_report_due()});
    next = status.next;
    has_failed_ = status.stops;
    if (status.reports) report_progress();
  }
}

Time Advance::next_event() const {
  return sc_core::sc_pending_activity() ? kernel_.instant(sc_core::sc_time_to_pending_activity())
                                        : kNever;
}

bool Advance::has_drained() {
  return !mpi::any(platform_.team,
                   !sc_start_of_simulation_invoked() || sc_core::sc_pending_activity());
}

void Advance::report_progress() {
  const std::uint64_t delivered = totals_so_far(platform_).delivered_bytes;
  if (!options_.on_progress) return;
  const plan::Scenario& scenario = platform_.run.scenario;
  // Synthetic traffic ends by its last period, if not sooner.
  const auto expected = static_cast<std::uint64_t>(
      scenario.synthetic ? static_cast<double>(delivered) * to_ps(scenario.synthetic->last_end) /
                               to_ps(std::max(kernel_.now(), 1_ps))
                         : bytes_moved(scenario.workload));
  options_.on_progress({kernel_.now(), delivered, std::max(delivered, expected)});
  next_report_ = WallClock::now() + options_.progress_interval;
}

}  // namespace weft::cycle
