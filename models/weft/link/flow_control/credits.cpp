#include "weft/link/flow_control/credits.h"

#include <bit>

#include "weft/link/link_schedule.h"

namespace weft {
namespace {

// A port repeats each lane's credit limit at least this often, in byte times.
constexpr std::uint64_t kRefreshBytes = 65536;

std::uint32_t blocks_in(std::uint64_t buffer, std::uint32_t block) {
  if (block == 0 || buffer < block) throw ConfigError("a lane's buffer must hold a credit block");
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(buffer / block, 1U << 30));
}

}  // namespace

Credits::Repair::Repair(Calendar& calendar, Credits& credits, FlowControlHost& port, Time wait)
    : host(port), delay(wait), timer(calendar, Phase::Timeout, [this, &credits] {
        repeating |= lost;
        credits.frames_due_ |= std::exchange(lost, 0);
        host.on_frames_due();
      }) {}

Credits::Credits(const FlowControlContext& context)
    : block_(context.port.link.credit_block),
      capacity_(blocks_in(context.port.lane_buffer, block_)),
      batch_(static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
          context.port.link.credit_batch / block_, 1, kCreditWindow / 2))) {
  const auto& [calendar, config, host] = context;
  Lane lane;
  lane.limit = std::min(blocks_in(config.peer_lane_buffer, block_), kCreditWindow);
  lane.advertised = std::min(capacity_, kCreditWindow);
  lanes_.assign(config.link.lanes, lane);
  if (config.link.loss > 0 || (config.faults && config.faults->corrupts())) {
    repair_ =
        std::make_unique<Repair>(calendar, *this, host, config.link.rate.time_for(kRefreshBytes));
  }
}

LaneMask Credits::open_lanes(LaneMask backlogged, const PacketQueue* queues, Time now) {
  absorb_updates(now);
  LaneMask open = 0;
  for (unsigned rest = backlogged; rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    if (blocks_for(queues[lane].front().wire_bytes) <= available(lane)) open |= lane_bit(lane);
  }
  return open;
}

Time Credits::expect(const Frame& frame, LinkPhase phase, Time time) {
  if (phase != LinkPhase::Credits) throw ProtocolError("a pause came on a link with credits");
  if (frame.credits.lane >= lanes_.size())
    throw ProtocolError("a credit update names a lane that does not exist");
  if (frame.credits.damaged) return kNever;
  updates_.push({time, frame.credits});
  return time;
}

bool Credits::receive(unsigned lane, std::uint32_t bytes) {
  Lane& state = lanes_[lane];
  const std::uint32_t blocks = blocks_for(bytes);
  const bool fits = state.buffered + blocks <= capacity_;
  state.received += blocks;
  if (fits) state.buffered += blocks;
  if (!fits || capacity_ > kCreditWindow) note_change(lane);  // the window slides on arrival
  return fits;
}

void Credits::release(unsigned lane, std::uint32_t bytes) {
  lanes_[lane].buffered -= blocks_for(bytes);
  note_change(lane);
}

std::uint32_t Credits::take_frame(Frame& frame, LinkPhase& phase) {
  const auto lane = static_cast<std::uint8_t>(std::countr_zero(frames_due_));
  frames_due_ &= static_cast<LaneMask>(frames_due_ - 1);
  Lane& state = lanes_[lane];
  state.advertised = own_limit(lane);
  ++updates_sent_;
  phase = LinkPhase::Credits;
  frame.credits = {.lane = lane,
                   .damaged = repair_ && loses_update(lane),
                   .blocks_sent = static_cast<std::uint16_t>(state.sent % kCreditModulus),
                   .limit = static_cast<std::uint16_t>(state.advertised % kCreditModulus)};
  return wire::kCreditUpdateBytes;
}

// A real port repeats its limits for ever. Here a limit is repeated only after a loss, and that
// repeat is never lost, so that an idle link has no events.
bool Credits::loses_update(unsigned lane) {
  const bool lost = !has_lane(repair_->repeating, lane) && repair_->host.loses_frame();
  repair_->repeating &= static_cast<LaneMask>(~lane_bit(lane));
  if (lost) {
    repair_->lost |= lane_bit(lane);
    repair_->timer.no_later_than(repair_->timer.now() + repair_->delay);
  }
  return lost;
}

FlowControl::LaneAudit Credits::audit(unsigned lane) {
  absorb_updates(kNever);
  const std::uint32_t gathered = unadvertised(lane) < batch_ ? unadvertised(lane) : 0;
  return {.available = available(lane),
          .grantable = grantable(lane) - gathered,
          .buffered = lanes_[lane].buffered};
}

}  // namespace weft
