#pragma once

#include <boost/container/small_vector.hpp>

#include "weft/link/packet_source.h"
#include "weft/switch/egress/scheduler.h"

namespace weft {

/// A port's queues and their scheduler, the same on a switch and a NIC.
class EgressQueues final : public PacketSource {
 public:
  /// Throws ConfigError if the link is impossible, or the scheduler does not suit it.
  EgressQueues(const PortConfig& port, const Calendar& calendar);

  void push(PacketPtr packet) override {
    const unsigned lane = packet->lane;
    queues_[lane].push(std::move(packet));
    backlogged_ |= lane_bit(lane);
  }
  PacketPtr pull(LaneMask ready) override;
  PacketQueue flush(unsigned lane) override {
    backlogged_ &= static_cast<LaneMask>(~lane_bit(lane));
    return std::move(queues_[lane]);
  }
  void add_state_to(WorkingSet& state) const override;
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
