#include "weft/launch/os/agenda.h"

namespace weft::launch {

Agenda::Entry Agenda::at(Time time, std::function<void()> action) {
  if (time > kEndOfTime) return std::nullopt;
  time = std::max(time, now());
  if (time < kernel_stops_at_) sc_core::sc_pause();
  return entries_.emplace(std::pair(time, made_++), std::move(action)).first->first;
}

void Agenda::cancel(Entry& entry) {
  if (entry) entries_.erase(*entry);
  entry.reset();
}

bool Agenda::step() {
  constexpr Time kSlice = 20_us;  // so that the caller can look at the wall clock
  Time next = entries_.empty() ? kNever : entries_.begin()->first.first;
  if (next <= now()) {
    entries_.extract(entries_.begin()).mapped()();
    return true;
  }
  if (next - now() > kSlice && sc_core::sc_pending_activity())
    next = std::min(next, kernel_.instant(sc_core::sc_time_to_pending_activity()) + kSlice);
  if (next == kNever) return false;
  kernel_stops_at_ = next;
  sc_core::sc_start(kernel_.delay_until(next));
  kernel_stops_at_ = 0_ps;
  return true;
}

}  // namespace weft::launch
