#pragma once

#include <boost/container/small_vector.hpp>

#include "weft/link/packet_source.h"
#include "weft/switch/egress/scheduler.h"

namespace weft {

/// A port's queues and their scheduler, the same on a switch and a NIC.
class EgressQueues final : public PacketSource {
 public:
  /// Throws ConfigError if the link is impossible, or the scheduler does not suit it.
  EgressQueues(const PortConfig& port, const Calendar& calendar)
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

  void push(PacketPtr packet) override {
    const unsigned lane = packet->lane;
    queues_[lane].push(std::move(packet));
    backlogged_ |= lane_bit(lane);
  }
  PacketPtr pull(LaneMask ready) override {
    const unsigned lane = scheduler_ ? scheduler_->pick(ready) : 0;
    if (lane >= kMaxLanes || !has_lane(ready, lane))
      throw std::out_of_range("a scheduler picked a lane that is not ready");
    PacketPtr packet = queues_[lane].pop();
    if (queues_[lane].empty()) backlogged_ &= static_cast<LaneMask>(~lane_bit(lane));
    if (scheduler_) scheduler_->charge(packet->wire_bytes + gap_);
    return packet;
  }

  PacketQueue flush(unsigned lane) override {
    backlogged_ &= static_cast<LaneMask>(~lane_bit(lane));
    return std::move(queues_[lane]);
  }
  void add_state_to(WorkingSet& state) const override {
    state.add(this, &add_counters_);
    if (!scheduler_) return;
    state.add_object(*scheduler_);
    state.add(queues_.data(), queues_.data() + queues_.size());
  }

  void add_policy_counters(OwnCounters& sums) const override {
    if (add_counters_ != nullptr) add_counters_(*scheduler_, sums);
  }

 private:
  std::uint32_t gap_;
  std::unique_ptr<Scheduler> scheduler_;  // absent with one lane
  boost::container::small_vector<PacketQueue, 1> queues_;
  void (*add_counters_)(const Scheduler&, OwnCounters&) = nullptr;
};

}  // namespace weft
