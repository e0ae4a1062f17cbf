#include "weft/link/flow_control/cbfc.h"

#include <bit>

namespace weft {
namespace {

// A port repeats its count of freed credits at least this often, in byte times.
constexpr std::uint64_t kCbfcRefreshBytes = 256_KiB;

std::uint32_t credits_in(std::uint64_t buffer, std::uint32_t block) {
  if (block == 0 || buffer < block || buffer / block >= LinkSignal::kModulus)
    throw ConfigError("a priority's buffer must hold 1 to 1,048,575 credits");
  return static_cast<std::uint32_t>(buffer / block);
}

}  // namespace

Cbfc::Cbfc(const FlowControlContext& context)
    : credited_(context.port.credited),
      block_(context.port.link.credit_block),
      limit_(credits_in(context.port.peer_credit_buffer, block_)),
      capacity_(credits_in(context.port.credit_buffer, block_)),
      sync_interval_(context.port.link.retry.enabled ? kNever : context.port.link.credit_sync),
      repeat_delay_(context.port.link.rate.time_for(kCbfcRefreshBytes)),
      host_(context.host),
      due_(context.calendar, Phase::Timeout,
           [this](LaneMask bit) {
             scheduled_ &= static_cast<LaneMask>(~bit);
             frames_due_ |= bit;
             host_.on_frames_due();
           }),
      repairs_(context.calendar, Phase::Memory,
               [this](const LinkSignal& leak) {
                 leaked_ += leak.count;
                 free(leak.lane, leak.count);
                 host_.on_frames_due();
               }),
      best_effort_(context) {
  if (context.port.lossless != 0) throw ConfigError("a port has credits or pauses, not both");
}

LaneMask Cbfc::open_lanes(LaneMask backlogged, const PacketQueue* queues, Time now) {
  absorb_reports(now);
  LaneMask open = backlogged & ~credited_;
  for (unsigned rest = backlogged & credited_; rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    if (cost(queues[lane].front().wire_bytes) <= available(lane)) open |= lane_bit(lane);
  }
  return open;
}

void Cbfc::absorb_reports(Time now) {
  while (reports_.is_due(now)) {
    const LinkSignal report = reports_.pop().item;
    channels_[report.lane].peer_freed = report.count;
  }
}

void Cbfc::on_sent(unsigned lane, std::uint32_t bytes) {
  if (!has_lane(credited_, lane)) return;
  channels_[lane].consumed += cost(bytes);
  send_after(sync_interval_, lane_bit(kPriorities + lane));
}

void Cbfc::send_after(Time delay, LaneMask bit) {
  if (delay == kNever || (scheduled_ & bit) != 0) return;
  scheduled_ |= bit;
  due_.add(due_.now() + delay, bit);
}

Time Cbfc::expect(const Frame& frame, LinkPhase phase, Time time) {
  LinkSignal signal = frame.signal;
  if (phase != LinkPhase::Signal || signal.kind > LinkSignal::Kind::Consumed ||
      signal.lane >= kPriorities || !has_lane(credited_, signal.lane)) {
    throw ProtocolError("the frame does not belong to this link's credits");
  }
  if (signal.damaged) return kNever;
  if (signal.kind == LinkSignal::Kind::Freed) {
    reports_.push({time, signal});
    return time;
  }
  signal.count = (signal.count - channels_[signal.lane].received) % LinkSignal::kModulus;
  channels_[signal.lane].received += signal.count;
  if (signal.count > 0) repairs_.add_ranked(time, signal.lane, signal);
  return kNever;
}

bool Cbfc::on_wire(const Packet& packet) {
  if (!has_lane(credited_, packet.lane)) return true;
  if (!packet.damaged) channels_[packet.lane].received += cost(packet.wire_bytes);
  return !packet.damaged;
}

bool Cbfc::receive(unsigned lane, std::uint32_t bytes) {
  if (!has_lane(credited_, lane)) return best_effort_.receive(lane, bytes);
  if (channels_[lane].buffered + cost(bytes) > capacity_) {
    free(lane, cost(bytes));
    return false;
  }
  channels_[lane].buffered += cost(bytes);
  return true;
}

void Cbfc::release(unsigned lane, std::uint32_t bytes) {
  if (!has_lane(credited_, lane)) return best_effort_.release(lane, bytes);
  channels_[lane].buffered -= cost(bytes);
  free(lane, cost(bytes));
}

void Cbfc::free(unsigned lane, std::uint32_t credits) {
  channels_[lane].freed += credits;
  frames_due_ |= lane_bit(lane);
}

// A real port repeats both counts for ever. Here a count is repeated only after a loss, and that
// repeat is never lost, so that an idle link has no events.
std::uint32_t Cbfc::take_frame(Frame& frame, LinkPhase& phase) {
  const unsigned index = std::countr_zero(frames_due_);
  const LaneMask bit = lane_bit(index);
  const bool is_sync = index >= kPriorities;
  const Channel& channel = channels_[index % kPriorities];
  const Time repeat = is_sync ? sync_interval_ : repeat_delay_;
  const bool is_certain = repeat == kNever || ((repeating_ & ~scheduled_ & bit) != 0);
  frames_due_ &= static_cast<LaneMask>(~bit);
  if (is_certain) repeating_ &= static_cast<LaneMask>(~bit);
  phase = LinkPhase::Signal;
  frame.signal = {is_sync ? LinkSignal::Kind::Consumed : LinkSignal::Kind::Freed,
                  static_cast<std::uint8_t>(index % kPriorities),
                  !is_certain && host_.loses_frame(),
                  (is_sync ? channel.consumed : channel.freed) % LinkSignal::kModulus};
  if (frame.signal.damaged) {
    repeating_ |= bit;
    send_after(repeat, bit);
  }
  ++reports_sent_;
  return frame.signal.bytes();
}

FlowControl::LaneAudit Cbfc::audit(unsigned lane) {
  if (!has_lane(credited_, lane)) return best_effort_.audit(lane);
  absorb_reports(kNever);
  return {.available = available(lane),
          .grantable = capacity_ - channels_[lane].buffered,
          .buffered = channels_[lane].buffered};
}

}  // namespace weft
