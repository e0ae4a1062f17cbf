#include "weft/core/calendar.h"

#include <algorithm>
#include <stdexcept>

namespace weft {

std::uint32_t Calendar::add(Timer& timer) {
  if (timers_.size() == leaves_) {
    std::vector<Key> grown(std::size_t{4} * leaves_, kIdle);
    std::copy_n(tree_.begin() + leaves_, leaves_, grown.begin() + 2 * leaves_);
    leaves_ *= 2;
    for (std::size_t node = leaves_ - 1; node > 0; --node)
      grown[node] = std::min(grown[2 * node], grown[2 * node + 1]);
    tree_ = std::move(grown);
  }
  timers_.push_back(&timer);
  return static_cast<std::uint32_t>(timers_.size() - 1);
}

void Calendar::schedule(std::uint32_t index, Phase phase, Time time) {
  if (time < now_) throw std::logic_error("an event was scheduled in the past");
  const auto picos = static_cast<std::uint64_t>(time.count());
  const std::uint64_t shuffle = mix(picos + index * kGoldenRatio) >> 40;
  const std::uint64_t order = (static_cast<std::uint64_t>(phase) << 56) | (shuffle << 32) | index;
  place(index, (Key{picos} << 64) | order);
  if (index == firing_) firing_ = kNoTimer;
  if (time < wake_at_) {
    wake_at_ = time;
    wake_(time);
  }
}

Time Calendar::run_before(Time horizon) {
  wake_at_ = kRunning;
  while (next_event() < horizon) {
    now_ = next_event();
    firing_ = static_cast<std::uint32_t>(tree_[1]);
    Timer& timer = *timers_[firing_];
    timer.due_ = kNever;
    timer.action_();
    ++events_run_;
    if (firing_ != kNoTimer) place(firing_, kIdle);
  }
  firing_ = kNoTimer;
  wake_at_ = next_event();
  return wake_at_;
}

void Calendar::prefetch() const {
  constexpr std::size_t kLine = 64;
  for (std::size_t node = 0; node < tree_.size(); node += kLine / sizeof(Key))
    __builtin_prefetch(&tree_[node]);
  for (std::size_t timer = 0; timer < timers_.size(); timer += kLine / sizeof(void*))
    __builtin_prefetch(&timers_[timer]);
}

void Calendar::advance_to(Time time) {
  if (wake_at_ != kRunning) now_ = std::max(now_, std::min(time, next_event()));
}

}  // namespace weft
