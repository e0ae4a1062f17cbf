#include "weft/link/flow_control/pfc.h"

#include "weft/core/parameters.h"

namespace weft {

// The quanta are those of IEEE 802.3's annex 31B, as SONiC sizes headroom by them. A rate between
// two standard ones gets the longer of their times, and a rate above 800G gets the time of 800G.
Time pause_reaction(Rate rate) {
  constexpr std::pair<Rate, std::uint64_t> kQuanta[] = {
      {1_Gbps, 2},     {10_Gbps, 67},   {25_Gbps, 80},   {40_Gbps, 118}, {50_Gbps, 147},
      {100_Gbps, 394}, {200_Gbps, 453}, {400_Gbps, 905}, {800_Gbps, 905}};
  Time below{0};
  for (const auto& [standard, quanta] : kQuanta) {
    const Time time = standard.time_for(quanta * Pause::kQuantumBytes);
    if (rate == standard) return time;
    if (rate < standard) return std::max(below, time);
    below = time;
  }
  return below;
}

void Pfc::declare(PauseConfig& pause, Parameters& parameters) {
  parameters.count("pfc.quanta", pause.quanta, {16, 65535},
                   "The length of a pause, in 512 bit times; it is renewed at half of that");
  parameters
      .time("pfc.reaction", pause.reaction, {0_ps, 1_ms},
            "From a pause frame's last byte until the port starts no more packets")
      .derived(
          "for each cable, what IEEE 802.3 allows at its rate: 2.02us at 100G, 1.16us at 200G and "
          "400G, and 579ns from 800G on");
}

Pfc::Pfc(const FlowControlContext& context)
    : cell_(context.port.shared != nullptr ? context.port.shared->cell_bytes() : kUnsharedCell),
      reserved_(static_cast<std::uint32_t>(ceil_div(context.port.lane_buffer, cell_))),
      lossy_reserved_(static_cast<std::uint32_t>(
          ceil_div(context.port.lossy_buffer.value_or(context.port.lane_buffer), cell_))),
      shared_(context.port.shared),
      lossless_(context.port.lossless),
      receiver_(context.port),
      headroom_(ceil_div(context.port.headroom, cell_)),
      resume_offset_(ceil_div(context.port.resume_offset, cell_)),
      quanta_(static_cast<std::uint16_t>(context.port.link.pause.quanta)),
      renewal_interval_(context.port.link.rate.time_for(quanta_ * Pause::kQuantumBytes / 2)),
      host_(context.host),
      renewal_timer_(context.calendar, Phase::Timeout, [this] { renew_xoffs(); }) {
  if (quanta_ == 0) throw ConfigError("a pause lasts at least one quantum");
}

Time Pfc::expect(const Frame& frame, LinkPhase phase, Time time) {
  if (phase != LinkPhase::Pause) throw ProtocolError("a credit update came on a link with PFC");
  return receiver_.expect(frame.pause, time);
}

bool Pfc::receive(unsigned lane, std::uint32_t bytes) {
  const std::uint32_t cells = cells_for(bytes);
  if (take_space(lane, cells)) return true;
  if (!has_lane(lossless_, lane)) return false;

  PriorityGroup& group = groups_[lane];
  const bool fits = group.headroom_cells + cells <= headroom_ &&
                    (shared_ == nullptr || shared_->take_headroom(cells));
  if (fits) group.headroom_cells += cells;
  headroom_watermark_ = std::max(headroom_watermark_, group.headroom_cells);
  send_xoff(lane);
  return fits;
}

bool Pfc::take_space(unsigned lane, std::uint32_t cells) {
  PriorityGroup& group = groups_[lane];
  const std::uint32_t shared_after = beyond_reserve(lane, group.cells + cells);
  if (shared_after > 0) {
    const std::uint32_t more = shared_after - beyond_reserve(lane, group.cells);
    const bool is_lossless = has_lane(lossless_, lane);
    if (shared_ == nullptr || more > shared_->free_cells(is_lossless)) return false;
    if (is_lossless && shared_after > shared_->xoff_threshold()) return false;
    shared_->take(more, is_lossless);
  }
  group.cells += cells;
  return true;
}

void Pfc::release(unsigned lane, std::uint32_t bytes) {
  PriorityGroup& group = groups_[lane];
  const std::uint32_t cells = cells_for(bytes);
  const std::uint32_t from_headroom = std::min(cells, group.headroom_cells);
  const std::uint32_t shared_before = beyond_reserve(lane, group.cells);
  group.headroom_cells -= from_headroom;
  group.cells -= cells - from_headroom;
  if (shared_before > 0)
    shared_->give_back(shared_before - beyond_reserve(lane, group.cells),
                       has_lane(lossless_, lane));
  if (from_headroom > 0 && shared_ != nullptr) shared_->give_back_headroom(from_headroom);
  if (has_lane(in_xoff_, lane)) send_xon_if_drained(lane);
}

void Pfc::add_counters(PortCounters& counters, Time now) const {
  counters.pauses_sent = pauses_sent_;
  counters.pauses_received = receiver_.pauses(now);
  counters.paused_nanoseconds = receiver_.time_paused(now) / 1_ns;
  counters.headroom_watermark = std::uint64_t{headroom_watermark_} * cell_;
}

}  // namespace weft
