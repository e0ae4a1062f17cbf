#include "weft/switch/egress/egress_queues.h"

namespace weft {

EgressQueues::EgressQueues(const PortConfig& port, const Calendar& calendar)
    : gap_(wire::gap(port.link.protocol)) {
  const LinkConfig& link = port.link;
  link.check();
  queues_.resize(link.lanes);
  lanes_ = {queues_.data(), queues_.size()};
  const auto& policy = scheduling_policies().at(
      link.scheduler.empty() ? usual_scheduler(link.protocol) : link.scheduler);
  link.require_network(policy.name, policy.traits.network);
  if (link.lanes == 1) return;
  scheduler_ = scheduling_policies().make(
      policy.name, {link, lanes_, calendar, port.seed / "scheduler"}, link.own);
  add_counters_ = policy.add_counters;
}

PacketPtr EgressQueues::pull(LaneMask ready) {
  const unsigned lane = scheduler_ ? scheduler_->pick(ready) : 0;
  if (lane >= kMaxLanes || !has_lane(ready, lane))
    throw std::out_of_range("a scheduler picked a lane that is not ready");
  PacketPtr packet = queues_[lane].pop();
  if (queues_[lane].empty()) backlogged_ &= static_cast<LaneMask>(~lane_bit(lane));
  if (scheduler_) scheduler_->charge(packet->wire_bytes + gap_);
  return packet;
}

void EgressQueues::add_state_to(WorkingSet& state) const {
  state.add(this, &add_counters_);
  if (!scheduler_) return;
  state.add(scheduler_.get(), scheduler_.get() + 1);
  state.add(queues_.data(), queues_.data() + queues_.size());
}

}  // namespace weft
