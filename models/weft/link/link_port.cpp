#include "weft/link/link_port.h"

namespace weft {

LinkPort::LinkPort(const sc_core::sc_module_name& name, Domain& domain, PortOwner& owner,
                   std::uint16_t index, const PortConfig& config, const Intake& intake,
                   std::unique_ptr<PacketSource> queues)
    : sc_module(name),
      domain_(domain),
      index_(index),
      lanes_(static_cast<std::uint8_t>(config.link.lanes)),
      protocol_(config.link.protocol),
      intake_{intake.clock, intake.delay, intake.whole_packet || config.link.retry.enabled},
      arrival_(domain.calendar(), Phase::Receive, [this, &owner] { owner.on_arrival(*this); }),
      transmitter_(domain, config, *this, owner, std::move(queues)) {
  domain.add_input(config.link.latency);
  tx.bind(*this);
  rx.bind(*this);
}

void LinkPort::end_of_elaboration() {
  transmitter_.bind(*tx.operator->());
  domain_.stay_in_step_unless_safe(tx.operator->());
  domain_.stay_in_step_unless_safe(rx.operator->());
  WorkingSet& state = domain_.working_set();
  state.add(static_cast<LinkEndpoint*>(this), &transmitter_ + 1);
  transmitter_.add_parts_to(state);
  state.add_beyond(arrivals_);
  if (auto* const peer = dynamic_cast<LinkPort*>(tx.operator->())) {
    state.add(static_cast<LinkEndpoint*>(peer), &peer->arrival_ + 1);
    peer->transmitter_.add_inbox_to(state);
    state.add_beyond(peer->arrivals_);
  }
}

tlm::tlm_sync_enum LinkPort::nb_transport_fw(Frame& frame, LinkPhase& phase,
                                             sc_core::sc_time& delay) {
  // A foreign module may send for this very instant, which the domain may or may not have run yet.
  const Time first_byte = kernel_.instant(delay) + Time(delay.value() == 0 ? 1 : 0);
  const Time last_byte = first_byte + frame.duration;
  if (frame.duration < 0_ps) refuse("a frame's last byte came before its first");

  if (phase != LinkPhase::Packet) {
    try {
      transmitter_.expect(frame, phase, last_byte);
      if (gauges_) domain_.call_observers_by(last_byte);
    } catch (const ProtocolError& error) {
      refuse(error.what());
    }
    return tlm::TLM_COMPLETED;
  }
  receive(frame, first_byte);
  return tlm::TLM_COMPLETED;
}

void LinkPort::receive(Frame& frame, Time first_byte) {
  const Time last_byte = first_byte + frame.duration;
  if (!frame.packet) refuse("a frame holds no packet");
  Packet& packet = *frame.packet;
  if (packet.lane >= lanes_) refuse("a packet is on a lane that does not exist");
  if (!transmitter_.accepts(frame, last_byte)) {
    if (packet.damaged) ++received_damaged_;
    return frame.packet.reset();
  }
  packet.first_byte = first_byte;
  packet.last_byte = last_byte;
  if (arrivals_.empty() && admitted_.empty()) arrival_.at(due(packet));
  arrivals_.push(std::move(frame.packet));
}

PacketPtr LinkPort::take() {
  PacketPtr packet = admitted_.empty() ? admit() : admitted_.pop();
  // Packets waiting for a busy chip are charged too, so that flow control holds their sender back.
  const Time now = arrival_.now();
  Time next = kNever;
  while (!arrivals_.empty() && (next = due(arrivals_.front())) < now) {
    if (PacketPtr waiting = admit()) admitted_.push(std::move(waiting));
  }
  if (!admitted_.empty()) {
    arrival_.at(now);
  } else if (!arrivals_.empty()) {
    arrival_.at(next);
  }
  if (transmitter_.flow_control().has_frame()) transmitter_.serve();
  return packet;
}

PacketPtr LinkPort::admit() {
  PacketPtr packet = arrivals_.pop();
  arrivals_.prefetch_second();
  received_bytes_ += packet->wire_bytes;
  ++received_packets_;
  if (packet->damaged) ++received_damaged_;
  if (!transmitter_.flow_control().receive(packet->lane, packet->wire_bytes)) {
    ++overruns_;
    return nullptr;
  }
  holding_.begin(arrival_.now());
  return packet;
}

PortTimes LinkPort::times(Time time) const {
  PortTimes times = transmitter_.times(time);
  times.holding = holding_.total(time);
  return times;
}

PortCounters LinkPort::counters(Time time) const {
  const Transmitter::Totals& sent = transmitter_.totals();
  PortCounters counters{
      .transmit_bytes = sent.bytes,
      .transmit_words = sent.bytes / 4,
      .transmit_packets = sent.packets,
      .transmit_wait = static_cast<std::uint64_t>(intake_.clock.cycle_at(sent.times.stalled)),
      .receive_bytes = received_bytes_,
      .receive_words = received_bytes_ / 4,
      .receive_packets = received_packets_,
      .receive_errors = received_damaged_,
      .overruns = overruns_,
      .down_discards = sent.discards};
  transmitter_.flow_control().add_counters(counters, time);
  if (transmitter_.retry() != nullptr) transmitter_.retry()->add_counters(counters);
  return counters;
}

std::vector<LinkPort::LaneAudit> LinkPort::audit() {
  std::vector<LaneAudit> lanes;
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    lanes.push_back(transmitter_.flow_control().audit(lane));
    lanes.back().queued_packets = queue(lane).count();
  }
  return lanes;
}

void LinkPort::trace_lanes(sc_core::sc_trace_file* file, const std::string& prefix) {
  if (!gauges_) {
    gauges_ = std::make_unique<Gauges[]>(lanes_);
    domain_.observe([this] { return read_gauges(); });
    read_gauges();
  }
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    const std::string stem = prefix + ".lane" + std::to_string(lane);
    sc_core::sc_trace(file, gauges_[lane].queued_packets, stem + ".queued_packets");
    sc_core::sc_trace(file, gauges_[lane].queued_bytes, stem + ".queued_bytes");
    sc_core::sc_trace(file, gauges_[lane].credits, stem + ".credits");
  }
}

Time LinkPort::read_gauges() {
  const Time now = domain_.kernel().now();
  FlowControl& flow_control = transmitter_.flow_control();
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    Gauges& gauges = gauges_[lane] = {.credits = flow_control.credits(lane, now)};
    for (const Packet& packet : queue(lane)) {
      ++gauges.queued_packets;
      gauges.queued_bytes += packet.wire_bytes;
    }
  }
  const Time next = flow_control.next_change(now);
  return next > now ? next : kNever;
}

void LinkPort::refuse(std::string_view rule) const {
  throw ProtocolError(std::string(name()) + ": " + std::string(rule));
}

void connect(LinkPort& a, LinkPort& b) {
  a.tx.bind(b.rx);
  b.tx.bind(a.rx);
}

}  // namespace weft
