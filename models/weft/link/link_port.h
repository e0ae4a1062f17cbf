#pragma once

#include "weft/core/busy_time.h"
#include "weft/core/clock.h"
#include "weft/link/port_counters.h"
#include "weft/link/transmitter.h"

namespace weft {

/// When a chip acts on a packet: `delay` after the first clock edge that has its first or last
/// byte.
struct Intake {
  Clock clock;
  Time delay{0};
  bool whole_packet = false;
};

/// One end of a cable, the same on a switch and a NIC.
class LinkPort final : public sc_core::sc_module, public LinkEndpoint, public RunAheadSafe {
 public:
  LinkPort(const sc_core::sc_module_name& name, Domain& domain, PortOwner& owner,
           std::uint16_t index, const PortConfig& config, const Intake& intake,
           std::unique_ptr<PacketSource> queues);

  std::uint16_t index() const { return index_; }
  unsigned lanes() const { return lanes_; }
  Protocol protocol() const { return protocol_; }
  Time latency() const { return transmitter_.latency(); }
  Rate rate() const { return transmitter_.rate(); }

  /// With any fault that slows the link.
  Rate rate_at(Time time) const { return transmitter_.rate_at(time); }
  Rate rate_of(const Packet& arrived) const {
    return rate_at(arrived.first_byte - transmitter_.latency());
  }
  bool is_up() const { return transmitter_.is_up(); }

  void send(PacketPtr packet) {
    transmitter_.source().push(std::move(packet));
    transmitter_.serve();
  }

  const Packet& head() const { return (admitted_.empty() ? arrivals_ : admitted_).front(); }
  void hold_until(Time time) { arrival_.at(time); }

  /// The packet keeps its space in the receive buffer until release(). Empty if it overran that
  /// buffer, and so was dropped.
  PacketPtr take();
  void release(unsigned lane, std::uint32_t wire_bytes) {
    FlowControl& flow_control = transmitter_.flow_control();
    flow_control.release(lane, wire_bytes);
    holding_.end(arrival_.now());
    if (flow_control.has_frame()) transmitter_.serve();
  }

  /// For a chip that reads all of each packet.
  void prefetch_next() const {
    if (!arrivals_.empty()) prefetch_packet(&arrivals_.front());
  }

  const PacketQueue& queue(unsigned lane) const { return transmitter_.source().lanes()[lane]; }
  LaneMask blocked() const { return transmitter_.blocked(); }
  PacketQueue flush(unsigned lane) { return transmitter_.flush(lane); }

  /// Flow control's counters are as they stand at `time`, which is not before the domain's.
  PortCounters counters(Time time = kNever) const;
  /// Adds the counters that its flow control and its scheduler declare.
  void add_policy_counters(OwnCounters& sums) const { transmitter_.add_policy_counters(sums); }
  PortTimes times(Time time) const;
  bool takes_whole_packets() const { return intake_.whole_packet; }

  /// Adds each lane's queue and credits to a trace file, before the simulation starts. The port's
  /// domain then stays in step.
  void trace_lanes(sc_core::sc_trace_file* file, const std::string& prefix);

  using LaneAudit = FlowControl::LaneAudit;
  std::vector<LaneAudit> audit();

  tlm::tlm_sync_enum nb_transport_fw(Frame& frame, LinkPhase& phase,
                                     sc_core::sc_time& delay) override;

  // For RTL on the link, which holds its sender back and knows a packet's fate only at its end.
  Domain& domain() { return domain_; }
  Transmitter& transmitter() { return transmitter_; }

  /// How long after its first byte this port can still be told of a packet that lasts `duration`.
  Time notice(Time duration) const {
    return intake_.whole_packet ? duration : std::min(duration, intake_.delay);
  }

  /// Takes a frame's packet, as the socket does, but its first byte may be within that notice.
  void receive(Frame& frame, Time first_byte);

 private:
  struct Gauges {
    std::uint32_t queued_packets = 0;
    std::uint64_t queued_bytes = 0;
    std::uint32_t credits = 0;
  };

  Time read_gauges();
  void end_of_elaboration() override;
  Time due(const Packet& packet) const {
    return intake_.clock.round_up(intake_.whole_packet ? packet.last_byte : packet.first_byte) +
           intake_.delay;
  }
  PacketPtr admit();
  [[noreturn]] void refuse(std::string_view rule) const;

  Domain& domain_;
  KernelClock kernel_;  // a copy, so that a sender need not touch this port's domain
  std::uint16_t index_;
  std::uint8_t lanes_;
  Protocol protocol_;
  Intake intake_;
  PacketQueue arrivals_;
  PacketQueue admitted_;  // charged to the buffer, and waiting for the chip
  Timer arrival_;
  std::uint64_t received_bytes_ = 0;
  std::uint64_t received_packets_ = 0;
  Overlap holding_;
  Transmitter transmitter_;
  std::uint64_t received_damaged_ = 0;
  std::uint64_t overruns_ = 0;
  std::unique_ptr<Gauges[]> gauges_;  // by lane, if it is traced

 public:
  LinkInitiatorSocket tx{"tx"};
  LinkTargetSocket rx{"rx"};
};

/// Lays a cable.
void connect(LinkPort& a, LinkPort& b);

inline void sc_trace(sc_core::sc_trace_file* file, LinkPort& port, const std::string& name) {
  port.trace_lanes(file, name);
}

}  // namespace weft
