#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "weft/core/fifo.h"
#include "weft/link/flow_control/flow_control.h"

namespace weft {

inline constexpr std::uint32_t kCreditModulus = 4096;
inline constexpr std::uint32_t kCreditWindow = 2048;

/// InfiniBand's credit flow control. The peer's updates wait as timestamps until they are needed.
class Credits final : public FlowControl {
 public:
  static constexpr FlowControlTraits kTraits{.network = "infiniband",
                                             .has_credits = true,
                                             .covers_every_lane = true,
                                             .max_credits = kCreditWindow};

  /// Throws ConfigError if a buffer holds no block.
  explicit Credits(const FlowControlContext& context);

  LaneMask open_lanes(LaneMask backlogged, const PacketQueue* queues, Time now) override;
  Time next_change(Time /*now*/) const override { return updates_.next_time(); }
  void on_sent(unsigned lane, std::uint32_t bytes) override {
    lanes_[lane].sent += blocks_for(bytes);
  }
  void on_unsent(unsigned lane, std::uint32_t bytes) override {
    lanes_[lane].sent -= blocks_for(bytes);
  }
  Time expect(const Frame& frame, LinkPhase phase, Time time) override;
  bool receive(unsigned lane, std::uint32_t bytes) override;
  void release(unsigned lane, std::uint32_t bytes) override;
  std::uint32_t take_frame(Frame& frame, LinkPhase& phase) override;
  std::uint32_t credits(unsigned lane, Time now) override {
    absorb_updates(now);
    return available(lane);
  }
  LaneAudit audit(unsigned lane) override;
  void add_counters(PortCounters& counters, Time /*now*/) const override {
    counters.transmit_updates = updates_sent_;
  }
  void add_state_to(WorkingSet& state) const override {
    state.add_object(*this);
    state.add_beyond(updates_);
  }
  void add_inbox_to(WorkingSet& state) const override { add_state_to(state); }

 private:
  struct Lane {
    std::uint32_t sent = 0;      // FCTBS
    std::uint32_t limit = 0;     // the peer's FCCL
    std::uint32_t received = 0;  // ABR
    std::uint32_t buffered = 0;
    std::uint32_t advertised = 0;
  };

  /// Repeats lost updates. Only a link that can lose frames has one.
  struct Repair {
    Repair(Calendar& calendar, Credits& credits, FlowControlHost& port, Time wait);

    FlowControlHost& host;
    Time delay;
    Timer timer;
    LaneMask lost = 0;
    LaneMask repeating = 0;
  };

  std::uint32_t blocks_for(std::uint32_t bytes) const { return (bytes + block_ - 1) / block_; }
  std::uint32_t available(unsigned lane) const {
    return (lanes_[lane].limit - lanes_[lane].sent) % kCreditModulus;
  }
  std::uint32_t grantable(unsigned lane) const {
    return std::min(capacity_ - std::min(lanes_[lane].buffered, capacity_), kCreditWindow);
  }
  std::uint32_t own_limit(unsigned lane) const { return lanes_[lane].received + grantable(lane); }
  std::uint32_t unadvertised(unsigned lane) const {
    return own_limit(lane) - lanes_[lane].advertised;
  }
  void note_change(unsigned lane) {
    if (unadvertised(lane) >= batch_) frames_due_ |= lane_bit(lane);
  }
  void absorb_updates(Time time) {
    while (updates_.is_due(time)) {
      const CreditUpdate update = updates_.pop().item;
      lanes_[update.lane].limit = update.limit;
    }
  }
  bool loses_update(unsigned lane);

  std::uint32_t block_;
  std::uint32_t capacity_;
  std::uint32_t batch_;  // the blocks that an update waits for
  TimedFifo<CreditUpdate> updates_;
  std::uint64_t updates_sent_ = 0;
  std::unique_ptr<Repair> repair_;
  boost::container::small_vector<Lane, 1> lanes_;
};

}  // namespace weft
