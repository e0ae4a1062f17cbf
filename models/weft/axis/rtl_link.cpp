#include "weft/axis/rtl_link.h"

#include <fmt/format.h>

#include "weft/core/quantity.h"

namespace weft {
namespace {

/// Ends the run. It says what the block did, in words that follow the block's name.
struct BlockFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

LaneMask credited_lanes(const PortConfig& port) {
  const FlowControlTraits& traits = flow_control_of(port).traits;
  return traits.has_credits && traits.covers_every_lane ? LaneMask{0xffff} : port.credited;
}

std::string name_frame(const SentFrame& frame) {
  return fmt::format("frame {} ({})", frame.number, frame.wire.describe());
}

}  // namespace

RtlLink::RtlLink(const sc_core::sc_module_name& name, LinkPort& sender, LinkPort& receiver,
                 RtlLinkConfig config)
    : sc_module(name),
      config_(std::move(config)),
      sender_(sender.transmitter()),
      receiver_(receiver),
      clock_(config_.clock),
      credited_(credited_lanes(config_.port)),
      format_{sender.protocol(), config_.hop, config_.has_fcs, credited_ != 0},
      own_pins_(config_.waves == nullptr ? config_.design->make(config_.straps, nullptr) : nullptr),
      pins_(own_pins_ ? *own_pins_
                      : config_.waves->add(*config_.design, config_.straps, config_.place,
                                           clock_.period())),
      input_(config_.design->width, clock_),
      out_beat_(config_.design->width),
      stalls_(config_.port.seed / "rtl stalls"),
      timer_(sender.domain().calendar(), Phase::Engine, [this] { tick(); }) {
  in.bind(*this);
  out_.bind(*this);
  out_.bind(receiver.rx);
  timer_.at(clock_.period());  // a block may have work of its own after its reset
}

tlm::tlm_sync_enum RtlLink::nb_transport_fw(Frame& frame, LinkPhase& phase,
                                            sc_core::sc_time& delay) {
  const Time first_byte = kernel_.instant(delay);
  if (phase != LinkPhase::Packet) {
    // This count overtakes the packets in the block, which the receiver would then take for lost.
    if (phase == LinkPhase::Signal && frame.signal.kind == LinkSignal::Kind::Consumed) {
      frame.signal.count =
          (frame.signal.count - credits_inside(frame.signal.lane)) % LinkSignal::kModulus;
    }
    if (config_.on_arrival) config_.on_arrival(frame, phase, first_byte, kernel_.now());
    return out_->nb_transport_fw(frame, phase, delay);
  }
  const std::uint32_t wire_bytes = frame.packet->wire_bytes + wire::gap(format_.protocol);
  input_.push({WireFrame(format_, std::move(frame.packet)), first_byte - sender_.latency(),
               frame.duration, wire_bytes, frame.retry});
  if (input_.backlog() >= config_.largest_packet) sender_.hold();
  timer_.at_next_tick(clock_.period());
  return tlm::TLM_COMPLETED;
}

void RtlLink::tick() {
  try {
    move_beats(clock_.cycle_at(timer_.now()));
    check_progress();
  } catch (const BlockFailure& failure) {
    failure_.emplace(timer_.now(), fmt::format("the RTL ({}) from {} {}", config_.design->name,
                                               config_.place, failure.what()));
    return sender_.hold();
  }
  if (!output_.is_in_frame()) drop_overdue_frames();
  if (input_.backlog() < config_.largest_packet) sender_.release();
  if (!input_.frames().empty() || output_.is_in_frame() || ready_cycles_ < config_.timeout)
    timer_.at_next_tick(clock_.period());
}

void RtlLink::move_beats(std::int64_t cycle) {
  const Time now = timer_.now();
  if (config_.waves != nullptr) config_.waves->join_edge(pins_, now);
  if (pins_.has_stopped()) throw BlockFailure("stopped the simulation " + at(cycle - 1));
  const bool has_room = wire_free_at_ <= now + sender_.rate().time_for(config_.largest_packet);
  const bool out_ready = has_room && !stalls_.chance(config_.stall);
  const StreamBeat& in_beat = input_.offer(cycle);
  const bool is_taken = pins_.settle(in_beat, out_beat_, out_ready) && in_beat.valid;
  if (config_.waves == nullptr) pins_.raise_clock();
  ++counters_.cycles;

  const bool is_awaited = in_beat.valid || (output_.is_in_frame() && input_.backlog() == 0);
  if (is_taken || (out_beat_.valid && out_ready)) {
    stuck_cycles_ = 0;
  } else if (is_awaited && out_ready) {
    ++stuck_cycles_;
  }
  if (out_ready) ++ready_cycles_;
  if (const SentFrame* const started =
          is_taken ? input_.advance(cycle, ready_cycles_ + config_.timeout) : nullptr) {
    ++counters_.frames_in;
    if (config_.on_input) config_.on_input(started->wire.bytes(), now);
  }
  std::optional<Received> output;
  try {
    output = output_.sample(out_beat_, out_ready, cycle);
  } catch (const ProtocolError& error) {
    throw BlockFailure(fmt::format("broke the stream's rules {}, in frame {} of its output: {}",
                                   at(cycle), counters_.frames_out + 1, error.what()));
  }
  if (output) take_output(*output);
}

void RtlLink::check_progress() const {
  if (stuck_cycles_ <= config_.timeout) return;
  throw BlockFailure(fmt::format(
      "hangs {}: for {} (rtl_link.timeout) it has {}", at(clock_.cycle_at(timer_.now())),
      count_of(config_.timeout, "cycle"),
      input_.backlog() > 0
          ? "taken no beat of " + name_frame(input_.current())
          : fmt::format("left frame {} of its output without tlast", counters_.frames_out + 1)));
}

void RtlLink::take_output(const Received& output) {
  constexpr std::uint32_t kMaxCopies = 1000;
  ++counters_.frames_out;
  if (config_.on_output) config_.on_output(output.bytes, clock_.time_of(output.cycles.front()));
  SentFrame* const sent = input_.recognise(output.bytes);
  if (sent == nullptr) {
    throw BlockFailure(fmt::format("gave a frame of {} {}, when it had none to give{}",
                                   count_of(output.bytes.size(), "byte"), at(output.cycles.front()),
                                   timeout_hint()));
  }
  WireFrame::Reading reading = sent->wire.read(output.bytes);
  const auto frame_and_cycle = [&](const WireFrame::Defect& defect) {
    return name_frame(*sent) + " " + at(output.cycles[defect.offset / config_.design->width]);
  };
  if (reading.refusal) {
    throw BlockFailure(fmt::format("changed {} in a way that Weft cannot carry: {}{}",
                                   frame_and_cycle(*reading.refusal), reading.refusal->cause,
                                   timeout_hint()));
  }
  count(*sent, reading, output);
  if (reading.damage && !config_.corrupts) {
    throw BlockFailure(
        fmt::format("damaged {}: {}", frame_and_cycle(*reading.damage), reading.damage->cause));
  }
  if (++sent->copies > kMaxCopies) {
    throw BlockFailure(fmt::format("gave over {} copies of {} {}", kMaxCopies, name_frame(*sent),
                                   at(output.cycles.front())));
  }
  if (reading.damage) reading.packet->damaged = true;
  if (claim_credits(*sent, *reading.packet)) deliver(*sent, std::move(reading.packet), output);
}

void RtlLink::count(const SentFrame& sent, const WireFrame::Reading& reading,
                    const Received& output) {
  if (reading.damage) {
    ++counters_.damaged;
  } else if (reading.packet->ecn == Ecn::Marked && sent.wire.packet().ecn != Ecn::Marked) {
    ++counters_.marked;
  } else if (reading.is_changed) {
    ++counters_.rewritten;
  }
  if (sent.copies > 0) ++counters_.duplicated;
  const auto latency =
      static_cast<std::uint64_t>(std::max<std::int64_t>(output.cycles.front() - sent.entered, 0));
  if (counters_.frames_out == 1 || latency < counters_.min_latency) counters_.min_latency = latency;
  counters_.max_latency = std::max(counters_.max_latency, latency);
}

// A frame leaves late by as many cycles as its latest beat was, so the MAC never runs out of bytes.
void RtlLink::deliver(const SentFrame& sent, PacketPtr packet, const Received& output) {
  std::int64_t late = 0;
  for (std::size_t beat = 0; beat < output.cycles.size(); ++beat)
    late = std::max(late, output.cycles[beat] - input_.due(sent, beat * config_.design->width));
  const Time on_time = std::max(sent.start + late * clock_.period(), wire_free_at_);
  // A frame's fate is known only now. The cable and the receiver's pipeline usually hide that.
  const Time now = timer_.now();
  const Time start =
      std::max(on_time, now + 1_ps - sender_.latency() - receiver_.notice(sent.duration));
  wire_free_at_ = start + sent.duration;
  counters_.max_overtime = std::max(counters_.max_overtime, start - on_time);
  if (carries_data(packet->opcode) && sent.copies == 1) counters_.data_delay += start - sent.start;

  Frame frame{.duration = sent.duration, .packet = std::move(packet), .retry = sent.retry};
  const Time first_byte = start + sender_.latency();
  if (config_.on_arrival)
    config_.on_arrival(frame, LinkPhase::Packet, std::max(first_byte, now), now);
  receiver_.receive(frame, first_byte);
}

// The sender paid for a frame's first copy. Any other needs credits of its own, or it is lost.
bool RtlLink::claim_credits(const SentFrame& sent, const Packet& packet) {
  if (has_retry() || !has_lane(credited_, packet.lane)) return true;
  FlowControl& flow_control = sender_.flow_control();
  if (sent.copies == 1) {
    // The count that repairs a damaged frame's credits may have left while the frame was inside.
    if (packet.damaged) flow_control.on_sent(packet.lane, 0);
    return true;
  }
  if (flow_control.credits(packet.lane, timer_.now()) < credits_for(packet)) return false;
  flow_control.on_sent(packet.lane, packet.wire_bytes);
  return true;
}

void RtlLink::drop_overdue_frames() {
  while (const std::optional<SentFrame> frame = input_.expire(ready_cycles_)) {
    if (frame->copies > 0) continue;
    ++counters_.dropped;
    if (has_retry()) continue;  // its replay will use its credits
    sender_.flow_control().on_unsent(frame->wire.packet().lane, frame->wire.packet().wire_bytes);
    sender_.serve();
  }
}

std::uint32_t RtlLink::credits_inside(unsigned lane) const {
  std::uint32_t credits = 0;
  for (const SentFrame& frame : input_.frames()) {
    if (frame.copies == 0 && !frame.retry.is_replay && frame.wire.packet().lane == lane)
      credits += credits_for(frame.wire.packet());
  }
  return credits;
}

std::uint32_t RtlLink::credits_for(const Packet& packet) const {
  return static_cast<std::uint32_t>(ceil_div(packet.wire_bytes, config_.port.link.credit_block));
}

std::string RtlLink::at(std::int64_t cycle) const {
  return fmt::format("at cycle {} ({} ps)", cycle, clock_.time_of(cycle).count());
}

std::string RtlLink::timeout_hint() const {
  if (counters_.dropped == 0) return {};
  return fmt::format(". It may be a late one: {} taken as dropped after {} (rtl_link.timeout)",
                     count_of(counters_.dropped, "frame was", "frames were"),
                     count_of(config_.timeout, "cycle"));
}

}  // namespace weft
