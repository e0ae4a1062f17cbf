#include "weft/switch/crossbar/crossbar.h"

#include <bit>
#include <cmath>

namespace weft {

Crossbar::Crossbar(const SwitchParts& chip, const SwitchSite& site, Setup setup)
    : setup_(std::move(setup)),
      lanes_(site.ports.front().link.lanes),
      strict_(site.ports.front().link.ets.strict),
      gap_(wire::gap(site.ports.front().link.protocol)),
      cell_(chip.config.crossbar.cell),
      picos_a_byte_(8e12 / static_cast<double>(site.fastest_port().bits_per_second) /
                    chip.config.crossbar.speedup),
      slot_(cell_ > 0 ? std::max<std::int64_t>(std::llround(cell_ * picos_a_byte_), 1) : 0),
      queues_(setup_.inputs, setup_.outputs, setup_.has_voqs),
      allocator_(allocator_policies().make(
          chip.config.crossbar.allocator,
          {setup_.inputs, setup_.outputs, chip.config.crossbar.iterations, setup_.seed},
          chip.config.own)),
      inputs_(setup_.inputs),
      outputs_(setup_.outputs),
      held_(std::size_t{setup_.outputs} * lanes_),
      free_inputs_(~PortSet(setup_.inputs)),
      requests_(setup_.outputs, {0, PortSet(setup_.inputs)}),
      turn_(chip.calendar, setup_.phase, [this] { on_turn(); }) {}

void Crossbar::credit(std::uint16_t output, const Departure& packet) {
  const bool has_room =
      (held_after(output, packet.lane) -= packet.wire_bytes) < setup_.output_buffer;
  if (!has_room || !has_lane(outputs_[output].full, packet.lane)) return;
  outputs_[output].full &= static_cast<LaneMask>(~lane_bit(packet.lane));
  wake();
}

void Crossbar::wake() {
  if (slot_ > 0_ps) {
    const Time earliest = std::max(turn_.now(), allocated_at_ + 1_ps);
    turn_.no_later_than((earliest + slot_ - 1_ps) / slot_ * slot_);
  } else if (ends_.empty()) {
    turn_.no_later_than(turn_.now());
  }
}

void Crossbar::on_turn() {
  end_transfers();
  const std::size_t requests = gather_requests();
  if (requests > 0) {
    allocated_at_ = turn_.now();
    matches_.clear();
    allocator_->match({requests_.data(), requests}, matches_);
    if (matches_.empty()) throw std::logic_error("an allocator matched nothing");
    for (const Allocator::Match match : matches_) connect(match);
  }
  if (!ends_.empty()) turn_.no_later_than(ends_.top().first);
  if (requests > 0 && matches_.size() < requests) wake();
}

void Crossbar::end_transfers() {
  for (; !ends_.empty() && ends_.top().first <= turn_.now(); ends_.pop()) {
    const std::uint16_t input = ends_.top().second;
    free_inputs_.set(input);
    outputs_[inputs_[input].output].is_free = true;
    setup_.free(input, inputs_[input].crossing);
  }
}

LaneMask Crossbar::lanes_for(std::uint16_t output) const {
  return static_cast<LaneMask>(queues_.lanes_asking_for(output) & ~outputs_[output].full);
}

// An output hears only the inputs that have a packet of strict priority for it, if any is free.
std::size_t Crossbar::gather_requests() {
  std::size_t count = 0;
  for (std::uint16_t output = 0; output < setup_.outputs; ++output) {
    const LaneMask lanes = lanes_for(output);
    if (lanes == 0 || !outputs_[output].is_free) continue;
    Allocator::Request& request = requests_[count];
    request.output = output;
    request.inputs.reset();
    for (const int group : {lanes & strict_, lanes & ~strict_}) {
      for (unsigned rest = group; rest != 0; rest &= rest - 1)
        request.inputs |= queues_.inputs_asking_for(output, std::countr_zero(rest));
      if (group == 0 || (request.inputs &= free_inputs_).none()) continue;
      ++count;
      break;
    }
  }
  return count;
}

void Crossbar::connect(Allocator::Match match) {
  const auto [from, to] = match;
  Input& input = inputs_.at(from);
  Output& output = outputs_.at(to);
  unsigned lanes = 0;
  for (unsigned rest = lanes_for(to); rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    if (queues_.inputs_asking_for(to, lane)[from]) lanes |= lane_bit(lane);
  }
  if (lanes == 0 || !free_inputs_[from] || !output.is_free)
    throw std::logic_error("an allocator matched a port twice, or without a request");
  if ((lanes & strict_) != 0) lanes &= strict_;
  const unsigned later = lanes & ~((2U << input.last_lane) - 1);  // lanes take turns
  input.last_lane = static_cast<std::uint8_t>(std::countr_zero(later != 0 ? later : lanes));

  Transit transit = queues_.pop(from, to, input.last_lane);
  const std::uint32_t bytes = transit.packet->wire_bytes;
  const Time duration =
      slot_ > 0_ps
          ? slot_ * static_cast<std::int64_t>(ceil_div(bytes, cell_))
          : std::max(Time(static_cast<std::int64_t>((bytes + gap_) * picos_a_byte_)), 1_ps);
  if ((held_after(to, input.last_lane) += bytes) >= setup_.output_buffer)
    output.full |= lane_bit(input.last_lane);
  free_inputs_.reset(from);
  output.is_free = false;
  input.output = to;
  input.busy += duration;
  output.busy += duration;
  waited_ += turn_.now() - transit.since;
  ends_.emplace(turn_.now() + duration, from);
  input.crossing = setup_.pass_on(std::move(transit));
}

void Crossbar::flush(std::uint16_t egress, unsigned lane,
                     const std::function<Departure(Transit&)>& take) {
  queues_.flush(egress, lane,
                [&](std::uint16_t input, Transit transit) { setup_.free(input, take(transit)); });
  wake();
}

Time Crossbar::busiest_port() const {
  return std::max(std::ranges::max(inputs_, {}, &Input::busy).busy,
                  std::ranges::max(outputs_, {}, &Output::busy).busy);
}

}  // namespace weft
