#include "weft/switch/voq/egress_scheduler.h"

namespace weft {

EgressScheduler::EgressScheduler(const CellParts& parts, std::uint16_t port, const LinkConfig& link)
    : parts_(parts),
      port_(port),
      credit_time_(static_cast<std::int64_t>(
          static_cast<double>(link.rate.time_for(parts.config.credit).count()) /
          parts.config.credit_speedup)),
      priorities_(link.ets),
      turn_(parts.calendar, Phase::Memory, [this] { grant(); }) {}

void EgressScheduler::on_request(const Packet& request) {
  const std::uint8_t lane = request.cell.lane;
  address_ = request.destination;
  std::unique_ptr<Requester>& requester = requesters_[{parts_.table.leaf_of(request.source), lane}];
  if (!requester) requester = std::make_unique<Requester>(Requester{request.source});
  if (request.resent) send_credit(*requester, lane);
  if (static_cast<std::int32_t>(request.cell.sequence - requester->wanted) <= 0) return;
  if (requester->given == requester->wanted) waiting_[lane].push(requester.get());
  requester->wanted = request.cell.sequence;
  waiting_lanes_ |= lane_bit(lane);
  wake();
}

void EgressScheduler::grant() {
  LaneMask open = 0;
  for (unsigned lane = 0; lane < kPriorities; ++lane) {
    if (has_lane(waiting_lanes_, lane) &&
        parts_.host.queued_bytes(port_, lane) < parts_.config.window)
      open |= lane_bit(lane);
  }
  if (open == 0) return;
  const auto lane = static_cast<std::uint8_t>(priorities_.pick(open));
  priorities_.charge(parts_.config.credit);
  Requester& requester = *waiting_[lane].pop();
  if (++requester.given != requester.wanted) waiting_[lane].push(&requester);
  if (waiting_[lane].empty()) waiting_lanes_ &= static_cast<LaneMask>(~lane_bit(lane));
  free_at_ = turn_.now() + credit_time_;
  send_credit(requester, lane);
  wake();
}

void EgressScheduler::send_credit(const Requester& requester, std::uint8_t lane) const {
  ++parts_.counters.credits;
  parts_.host.send_control(
      parts_.make(Opcode::CellCredit, address_, requester.reply_to, {requester.given, 0, lane}));
}

}  // namespace weft
