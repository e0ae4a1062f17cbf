#pragma once

#include "weft/core/event_queue.h"
#include "weft/link/flow_control/pfc.h"

namespace weft {

/// Ultra Ethernet's credit-based flow control (CBFC). Each lossless priority has a buffer of its
/// own, and the others are best effort.
///
/// A damaged frame is not counted by its receiver, so its credits leak until the sender next says
/// how many it has consumed.
class Cbfc final : public FlowControl {
 public:
  static constexpr FlowControlTraits kTraits{.has_credits = true,
                                             .max_credits = LinkSignal::kModulus / 2};

  /// Throws ConfigError if a buffer holds no credit, or more than the counters can tell apart.
  explicit Cbfc(const FlowControlContext& context);

  LaneMask open_lanes(LaneMask backlogged, const PacketQueue* queues, Time now) override;
  Time next_change(Time /*now*/) const override { return reports_.next_time(); }
  void on_sent(unsigned lane, std::uint32_t bytes) override;
  void on_unsent(unsigned lane, std::uint32_t bytes) override {
    if (has_lane(credited_, lane)) channels_[lane].consumed -= cost(bytes);
  }
  Time expect(const Frame& frame, LinkPhase phase, Time time) override;
  bool on_wire(const Packet& packet) override;
  bool watches_wire() const override { return true; }
  void on_flush() override { frames_due_ |= static_cast<LaneMask>(credited_ << kPriorities); }
  bool receive(unsigned lane, std::uint32_t bytes) override;
  void release(unsigned lane, std::uint32_t bytes) override;
  std::uint32_t take_frame(Frame& frame, LinkPhase& phase) override;
  std::uint32_t credits(unsigned lane, Time now) override {
    absorb_reports(now);
    return has_lane(credited_, lane) ? available(lane) : 0;
  }
  LaneAudit audit(unsigned lane) override;
  void add_counters(PortCounters& counters, Time /*now*/) const override {
    counters.transmit_updates = reports_sent_;
    counters.leaked_credits = leaked_;
  }
  void add_state_to(WorkingSet& state) const override {
    state.add(this, &channels_[kPriorities / 2]);
  }

 private:
  struct Channel {
    std::uint32_t consumed = 0;
    std::uint32_t peer_freed = 0;
    std::uint32_t received = 0;
    std::uint32_t freed = 0;
    std::uint32_t buffered = 0;
  };

  std::uint32_t cost(std::uint32_t bytes) const { return (bytes + block_ - 1) / block_; }
  std::uint32_t available(unsigned lane) const {
    return limit_ - (channels_[lane].consumed - channels_[lane].peer_freed) % LinkSignal::kModulus;
  }
  void absorb_reports(Time now);
  void free(unsigned lane, std::uint32_t credits);
  void send_after(Time delay, LaneMask bit);

  // In frames_due_ and the masks below, the low byte is for reports of freed credits, and the high
  // byte for those of consumed ones.
  LaneMask credited_;
  LaneMask scheduled_ = 0;
  LaneMask repeating_ = 0;
  std::uint32_t block_;
  std::uint32_t limit_;
  std::uint32_t capacity_;
  std::array<Channel, kPriorities> channels_;
  TimedFifo<LinkSignal> reports_;
  Time sync_interval_;  // kNever with link-level retry, which leaks only when it flushes
  Time repeat_delay_;
  FlowControlHost& host_;
  EventQueue<LaneMask> due_;
  EventQueue<LinkSignal> repairs_;
  Pfc best_effort_;
  std::uint64_t reports_sent_ = 0;
  std::uint64_t leaked_ = 0;
};

}  // namespace weft
