#include "weft/link/transmitter.h"

namespace weft {

Transmitter::Transmitter(Domain& domain, const PortConfig& config, LinkPort& port, PortOwner& owner,
                         std::unique_ptr<PacketSource> source)
    : gap_(static_cast<std::uint8_t>(wire::gap(config.link.protocol))),
      signals_in_headers_(wire::format(config.link.protocol).signals_in_headers),
      turn_(domain.calendar(), Phase::Transmit, [this] { on_turn(); }),
      wire_(config.link.rate),
      rate_(config.link.rate),
      latency_(config.link.latency),
      faults_(config.faults),
      kernel_(domain.kernel()),
      source_(std::move(source)),
      loss_(config.link.loss),
      port_(port),
      owner_(owner),
      random_(config.seed / "loss") {
  FlowControlHost& host = *this;
  const auto& policy = flow_control_of(config);
  flow_control_ =
      flow_control_policies().make(policy.name, {domain.calendar(), config, host}, config.link.own);
  add_flow_control_counters_ = policy.add_counters;
  // Retry is part of the link layer that has priorities, which is Ethernet's.
  if (config.link.retry.enabled && wire::format(config.link.protocol).has_priorities) {
    LinkConfig slowest = config.link;
    if (faults_) slowest.rate = faults_->slowest();
    retry_ = std::make_unique<LinkRetry>(domain.calendar(), slowest, host, *flow_control_);
  }
  filters_arrivals_ = retry_ || flow_control_->watches_wire();
}

void Transmitter::add_policy_counters(OwnCounters& sums) const {
  if (add_flow_control_counters_ != nullptr) add_flow_control_counters_(*flow_control_, sums);
  source_->add_policy_counters(sums);
}

void Transmitter::add_parts_to(WorkingSet& state) const {
  flow_control_->add_state_to(state);
  source_->add_state_to(state);
}

void Transmitter::add_inbox_to(WorkingSet& state) const {
  state.add(&flow_control_, &held_back_);
  flow_control_->add_inbox_to(state);
}

void Transmitter::on_turn() {
  if (busy_) {
    // The port stays busy during this call, so that the scheduler sees all that the chip enqueues.
    if (!std::exchange(replaying_, false)) owner_.on_departure(port_, departing_);
    busy_ = false;
  }
  start_frames();
}

void Transmitter::start_frames() {
  while (flow_control_->has_frame()) {
    Frame frame;
    LinkPhase phase{};
    const std::uint32_t bytes = flow_control_->take_frame(frame, phase);
    put_on_wire(frame, phase, bytes);
  }
  if ((retry_ && !serve_retry()) || source_->backlogged() == 0 || waits_for_release()) return;
  if (!is_up()) return discard_packet();

  const Time now = turn_.now();
  if (now < chip_ready_at_) return turn_.no_later_than(chip_ready_at_);
  const LaneMask ready = open_lanes();
  held_back_ |= static_cast<LaneMask>(source_->backlogged() & ~ready);
  if (ready == 0) {
    stalled_since_ = std::min(stalled_since_, now);
    if (faults_) turn_.no_later_than(faults_->next_change(now));
    return turn_.no_later_than(flow_control_->next_change(now));
  }
  end_stall();
  send_packet(ready);
}

// Returns whether a new packet may follow. Neither a pause nor credits hold a replay back.
bool Transmitter::serve_retry() {
  Frame frame;
  if (const std::optional<LinkSignal> answer = retry_->take_answer()) {
    frame.signal = *answer;
    frame.signal.damaged = loses_frame() || (faults_ && is_cut_off(answer->bytes()));
    put_on_wire(frame, LinkPhase::Signal, answer->bytes());
  }
  if (!retry_->has_replay()) return retry_->has_room();
  if (waits_for_release()) return false;
  retry_->take_replay(frame);
  replaying_ = true;
  occupy_wire(frame);
  return false;
}

bool Transmitter::waits_for_release() {
  if (is_held_) held_since_ = std::min(held_since_, turn_.now());
  return is_held_;
}

void Transmitter::release() {
  if (!std::exchange(is_held_, false) || held_since_ == kNever) return;
  totals_.times.held += turn_.now() - std::exchange(held_since_, kNever);
  serve();
}

void Transmitter::end_stall() {
  if (stalled_since_ == kNever) return;
  totals_.times.stalled += turn_.now() - std::exchange(stalled_since_, kNever);
}

PacketQueue Transmitter::flush(unsigned lane) {
  PacketQueue packets = source_->flush(lane);
  if (source_->backlogged() == 0) end_stall();
  return packets;
}

void Transmitter::send_packet(LaneMask ready) {
  Frame frame{.packet = source_->pull(ready)};
  Packet& packet = *frame.packet;
  const unsigned lane = packet.lane;
  flow_control_->on_sent(lane, packet.wire_bytes);
  chip_ready_at_ = owner_.on_transmit(port_, packet, has_lane(held_back_, lane));
  held_back_ &= static_cast<LaneMask>(~lane_bit(lane));
  if (retry_) retry_->keep(frame);

  departing_ = departure_of(packet);
  totals_.bytes += packet.wire_bytes;
  ++totals_.packets;
  if (!carries_data(packet.opcode)) return occupy_wire(frame);
  PortTimes& times = totals_.times;
  ++times.data_packets;
  times.in_chip += turn_.now() - packet.first_byte;
  times.entering += packet.last_byte - packet.first_byte;
  occupy_wire(frame);
  times.leaving += frame.duration;
}

PortTimes Transmitter::times(Time now) const {
  PortTimes times = totals_.times;
  if (busy_) times.busy = std::max(times.busy - std::max(wire_.free_at() - now, 0_ps), 0_ps);
  if (stalled_since_ < now) times.stalled += now - stalled_since_;
  return times;
}

// A port that is down drains at its usual pace, and needs no credit. Flow control's own frames
// still cross, which leaves both ends as training would when the link comes back.
void Transmitter::discard_packet() {
  end_stall();
  const PacketPtr packet = source_->pull(source_->backlogged());
  owner_.on_transmit(port_, *packet, false);
  departing_ = departure_of(*packet);
  ++totals_.discards;
  busy_ = true;
  turn_.at(turn_.now() + rate_.time_for(packet->wire_bytes + gap_));
}

// Whether a faulty link goes down before the last byte of the next frame has arrived.
bool Transmitter::is_cut_off(std::uint32_t bytes) const {
  const Time start = std::max(turn_.now(), wire_.free_at());
  return faults_->is_cut(start, start + rate_at(start).time_for(bytes) + latency_);
}

void Transmitter::occupy_wire(Frame& frame) {
  if (loses_frame() || (faults_ && is_cut_off(frame.packet->wire_bytes + gap_)))
    frame.packet->damaged = true;
  busy_ = true;
  put_on_wire(frame, LinkPhase::Packet, frame.packet->wire_bytes + gap_);
  totals_.times.busy += frame.duration;
  turn_.at(wire_.free_at());
}

void Transmitter::put_on_wire(Frame& frame, LinkPhase phase, std::uint32_t bytes) {
  if (faults_) wire_.set_rate(rate_at(std::max(turn_.now(), wire_.free_at())));
  if (signals_in_headers_ && phase != LinkPhase::Packet) bytes = 0;
  const Time start = wire_.send(turn_.now(), static_cast<std::uint16_t>(bytes));
  frame.duration = wire_.free_at() - start;
  sc_core::sc_time delay = kernel_.delay_until(start + latency_);
  if (peer_->nb_transport_fw(frame, phase, delay) != tlm::TLM_COMPLETED)
    throw ProtocolError("a link's receiver must return TLM_COMPLETED");
}

}  // namespace weft
