#include "weft/core/domain.h"

#include <algorithm>

#include "weft/core/error.h"

namespace weft {

KernelClock::KernelClock()
    : context_(sc_core::sc_get_curr_simcontext()),
      ticks_per_pico_(sc_core::sc_time(1, sc_core::SC_PS).value()) {
  if (ticks_per_pico_ == 0) {
    throw ConfigError("Weft needs a SystemC time resolution of 1 ps or finer, not " +
                      sc_core::sc_get_time_resolution().to_string());
  }
}

Domain::Domain(const sc_core::sc_module_name& name)
    : sc_module(name), calendar_([this](Time time) { wake_at(time); }) {
  using SC_CURRENT_USER_MODULE [[maybe_unused]] = Domain;  // SystemC 2.3's SC_METHOD needs it
  SC_METHOD(drain);
  sensitive << wake_;
}

void Domain::add_input(Time latency) {
  if (latency <= 0_ps) throw ConfigError("the latency between two chips must be above zero");
  lookahead_ = std::min(lookahead_, latency);
}

void Domain::observe(std::function<Time()> observer) {
  stay_in_step();
  observers_.push_back(std::move(observer));
}

void Domain::drain() {
  // Prefetching pays only if the wake-up runs enough events to use what was fetched.
  constexpr std::uint64_t kLinesForEachEvent = 4;
  if (last_events_ * kLinesForEachEvent >= working_set_.lines()) {
    calendar_.prefetch();
    working_set_.prefetch();
  }
  const std::uint64_t before = calendar_.events_run();
  Time next = calendar_.run_before(std::min(kernel_.now() + lookahead_, fence_));
  last_events_ = calendar_.events_run() - before;
  for (const auto& observer : observers_) next = std::min(next, observer());
  if (next != kNever) wake_at(next);
}

void Domain::wake_at(Time time) {
  // Before the simulation starts, the method's first run finds whatever was scheduled.
  if (sc_core::sc_is_running()) wake_.notify(kernel_.delay_until(time));
}

}  // namespace weft
