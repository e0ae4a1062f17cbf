#pragma once

#include "weft/link/flow_control/flow_control.h"
#include "weft/link/flow_control/pfc_xoff_receiver.h"

namespace weft {

/// Priority flow control (802.1Qbb): an Ethernet port's receive buffer, with XOFF and XON on its
/// lossless priorities.
///
/// A packet takes reserved space, then shared space up to the dynamic threshold, and then, with an
/// XOFF, headroom. A lossy priority has neither threshold nor headroom here.
class Pfc final : public FlowControl {
 public:
  static constexpr FlowControlTraits kTraits{.sends_pauses = true};
  static constexpr std::string_view kKeys[] = {"pfc."};
  static void declare(PauseConfig& pause, Parameters& parameters);

  explicit Pfc(const FlowControlContext& context);

  LaneMask open_lanes(LaneMask backlogged, const PacketQueue* /*queues*/, Time now) override {
    return backlogged & ~receiver_.paused_at(now);
  }
  Time next_change(Time now) const override { return receiver_.next_change(now); }
  Time expect(const Frame& frame, LinkPhase phase, Time time) override;
  bool receive(unsigned lane, std::uint32_t bytes) override;
  void release(unsigned lane, std::uint32_t bytes) override;
  std::uint32_t take_frame(Frame& frame, LinkPhase& phase) override;
  LaneAudit audit(unsigned lane) override {
    return {.buffered = groups_[lane].cells + groups_[lane].headroom_cells};
  }
  void add_counters(PortCounters& counters, Time now) const override;
  void add_state_to(WorkingSet& state) const override { state.add(this, &receiver_); }

 private:
  struct PriorityGroup {
    std::uint32_t cells = 0;  // reserved and shared
    std::uint32_t headroom_cells = 0;
  };
  struct Renewal {
    Time due = kNever;
    std::uint32_t idle = 0;  // renewals since the group last freed anything
    Time standing_since = kNever;
  };

  std::uint32_t cells_for(std::uint32_t bytes) const { return (bytes + cell_ - 1) / cell_; }
  std::uint32_t beyond_reserve(unsigned lane, std::uint32_t cells) const {
    return cells - std::min(cells, has_lane(lossless_, lane) ? reserved_ : lossy_reserved_);
  }
  bool take_space(unsigned lane, std::uint32_t cells);
  void send_xoff(unsigned lane);
  void send_xon_if_drained(unsigned lane);
  void renew_xoffs();

  std::uint32_t cell_;
  std::uint32_t reserved_;
  std::uint32_t lossy_reserved_;
  SharedBuffer* shared_;
  LaneMask lossless_;
  LaneMask in_xoff_ = 0;
  std::array<PriorityGroup, kPriorities> groups_;
  XoffReceiver receiver_;

  std::uint64_t headroom_;
  std::uint64_t resume_offset_;
  std::uint16_t quanta_;
  Time renewal_interval_;
  FlowControlHost& host_;
  Timer renewal_timer_;
  std::array<Renewal, kPriorities> renewals_;
  std::uint64_t pauses_sent_ = 0;
  std::uint32_t headroom_watermark_ = 0;
};

}  // namespace weft
