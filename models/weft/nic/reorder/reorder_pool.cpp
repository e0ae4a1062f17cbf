#include "weft/nic/reorder/reorder_pool.h"

namespace weft {

void ReorderPool::track(Share& share, std::uint32_t distance) {
  if (distance <= share.bits) return;
  if (distance - share.bits <= bits_ - used_) {
    used_ += distance - std::exchange(share.bits, distance);
    watermark_ = std::max(watermark_, used_);
    return;
  }
  ++spills_;
  share.spilling_until = free_at_ = std::max(free_at_, calendar_.now()) + spill_time_;
  waits_.add(free_at_ - calendar_.now());
}

void ReorderPool::after_spills(const Share& share, std::function<void()> work) {
  if (!waiting_) {
    waiting_ = std::make_unique<EventQueue<std::function<void()>>>(
        calendar_, Phase::Memory, [](const std::function<void()>& due) { due(); });
  }
  waiting_->add(share.spilling_until, std::move(work));
}

}  // namespace weft
