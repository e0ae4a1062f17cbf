#pragma once

#include <memory>

#include "weft/core/domain.h"
#include "weft/link/flow_control/flow_control.h"
#include "weft/link/link_retry.h"
#include "weft/link/link_schedule.h"
#include "weft/link/packet_source.h"
#include "weft/link/port_counters.h"
#include "weft/link/port_owner.h"
#include "weft/link/serialiser.h"

namespace weft {

/// The sending half of a port. It pulls the packets that flow control allows, and puts them on the
/// wire between flow control's own frames.
class Transmitter final : private FlowControlHost {
 public:
  struct Totals {
    std::uint64_t bytes = 0;
    std::uint64_t packets = 0;
    std::uint64_t discards = 0;  ///< while the link was down
    PortTimes times;
  };

  Transmitter(Domain& domain, const PortConfig& config, LinkPort& port, PortOwner& owner,
              std::unique_ptr<PacketSource> source);

  void bind(tlm::tlm_fw_transport_if<LinkProtocol>& peer) { peer_ = &peer; }
  Rate rate() const { return rate_; }
  Time latency() const { return latency_; }
  Rate rate_at(Time time) const { return faults_ ? faults_->at(time).rate : rate_; }
  bool is_up() const { return !faults_ || faults_->at(turn_.now()).is_up; }
  FlowControl& flow_control() const { return *flow_control_; }
  PacketSource& source() const { return *source_; }
  const LinkRetry* retry() const { return retry_.get(); }

  /// Whether the link layer passes on a packet from the peer.
  bool accepts(const Frame& frame, Time last_byte) {
    return !filters_arrivals_ || ((!retry_ || retry_->accepts(frame, last_byte)) &&
                                  flow_control_->on_wire(*frame.packet));
  }

  /// Sends whatever is due. If a packet is on the wire, this happens when it ends instead.
  void serve() {
    if (!busy_) start_frames();
  }

  /// Back-pressure from RTL on the link: no packet starts until release().
  void hold() { is_held_ = true; }
  void release();

  /// The peer's frame, whose last byte arrives at `time`. It costs an event only if the port is
  /// waiting for it.
  void expect(const Frame& frame, LinkPhase phase, Time time) {
    if (retry_ && phase == LinkPhase::Signal && frame.signal.kind >= LinkSignal::Kind::Ack)
      return retry_->expect(frame.signal, time);
    const Time effect = flow_control_->expect(frame, phase, time);
    if (stalled_since_ != kNever) turn_.no_later_than(effect);
  }

  /// Lanes with a packet that flow control does not let go.
  LaneMask blocked() const { return static_cast<LaneMask>(source_->backlogged() & ~open_lanes()); }
  PacketQueue flush(unsigned lane);

  const Totals& totals() const { return totals_; }
  PortTimes times(Time now) const;

  void add_policy_counters(OwnCounters& sums) const;

  /// For prefetching: the memory elsewhere that its own events use, and that the peer's frames use.
  void add_parts_to(WorkingSet& state) const;
  void add_inbox_to(WorkingSet& state) const;

 private:
  void on_frames_due() override { serve(); }
  bool loses_frame() override {
    const double loss = faults_ ? faults_->at(turn_.now()).loss : loss_;
    return loss > 0 && random_.chance(loss);
  }

  LaneMask open_lanes() const {
    return flow_control_->open_lanes(source_->backlogged(), source_->lanes().data(), turn_.now());
  }
  void on_turn();
  void start_frames();
  bool serve_retry();
  void occupy_wire(Frame& frame);
  void end_stall();
  bool waits_for_release();
  void send_packet(LaneMask ready);
  void discard_packet();
  bool is_cut_off(std::uint32_t bytes) const;
  void put_on_wire(Frame& frame, LinkPhase phase, std::uint32_t bytes);

  // An arriving frame reads the members up to held_back_, so they are prefetched together.
  std::unique_ptr<FlowControl> flow_control_;
  std::unique_ptr<LinkRetry> retry_;
  Time stalled_since_ = kNever;
  bool busy_ = false;
  bool replaying_ = false;
  bool is_held_ = false;
  bool filters_arrivals_ = false;
  std::uint8_t gap_;
  bool signals_in_headers_;
  LaneMask held_back_ = 0;
  Timer turn_;
  Time chip_ready_at_{0};
  Departure departing_;
  Serialiser wire_;
  Rate rate_;
  Time latency_;
  std::shared_ptr<const LinkSchedule> faults_;
  const KernelClock& kernel_;
  tlm::tlm_fw_transport_if<LinkProtocol>* peer_ = nullptr;
  std::unique_ptr<PacketSource> source_;
  double loss_;
  LinkPort& port_;
  PortOwner& owner_;
  Totals totals_;
  Time held_since_ = kNever;
  RandomStream random_;
  void (*add_flow_control_counters_)(const FlowControl&, OwnCounters&);
};

}  // namespace weft
