#include "weft/transport/uet/pdc_pool.h"

namespace weft {

using State = PdcPool::Lease::State;

PdcPool::PdcPool(const TransportContext& context)
    : free_(context.config.uet.contexts),
      control_lane_(context.config.control_lane),
      turn_(context.calendar, Phase::Memory, [this] { serve(); }),
      timeouts_(context.calendar, Phase::Timeout, [this](std::pair<Lease*, std::uint32_t> close) {
        Lease& lease = *close.first;
        if (lease.state != State::Closing || lease.closes != close.second) return;
        ++lease.retries > lease.host.sender.limits().retries ? end_close(lease) : send_close(lease);
      }) {}

bool PdcPool::open(Lease& lease) {
  if (lease.state != State::Closed) return lease.state == State::Open;
  if (free_ > 0 && waiting_.empty()) {
    --free_;
    lease.state = State::Open;
    return true;
  }
  lease.state = State::Waiting;
  waiting_.push(&lease);
  turn_.no_later_than(turn_.now());
  return false;
}

bool PdcPool::is_idle(const Lease& lease) {
  const ReliableSender& sender = lease.host.sender;
  return lease.state == State::Open &&
         (sender.failure() != Failure::None ||
          (sender.acknowledged() == sender.never_sent() && !lease.host.can_send()));
}

void PdcPool::on_progress(Lease& lease) {
  if (lease.is_listed || !is_idle(lease)) return;
  lease.is_listed = true;
  idle_.push(&lease);
  if (!waiting_.empty()) turn_.no_later_than(turn_.now());
}

void PdcPool::serve() {
  for (; free_ > 0 && !waiting_.empty(); --free_) {
    Lease& lease = *waiting_.pop();
    lease.state = State::Open;
    lease.host.sender.wake();
  }
  while (closing_ < waiting_.size() && !idle_.empty()) {
    Lease& lease = *idle_.pop();
    lease.is_listed = false;
    if (!is_idle(lease)) continue;
    lease.state = State::Closing;
    lease.retries = 0;
    ++lease.closes;
    ++closing_;
    send_close(lease);
  }
}

// Retries take the planes in turn, as one may be dead.
void PdcPool::send_close(Lease& lease) {
  PacketPtr packet = make_packet();
  packet->opcode = Opcode::Close;
  packet->credit = lease.closes;
  lease.host.send_control(std::move(packet), control_lane_, lease.retries % lease.host.planes());
  const Time wait =
      std::min(4 * lease.host.connection.round_trip * (1 << std::min(lease.retries, 20U)),
               RetryConfig::kMaxTimeout);
  timeouts_.add(turn_.now() + wait, {&lease, lease.closes});
}

void PdcPool::on_control(Lease& lease, const Packet& packet, unsigned plane) {
  if (packet.opcode == Opcode::Closed) {
    if (lease.state == State::Closing && packet.credit == lease.closes) end_close(lease);
    return;
  }
  PacketPtr answer = make_packet();
  answer->opcode = Opcode::Closed;
  answer->credit = packet.credit;
  lease.host.send_control(std::move(answer), control_lane_, plane);
}

void PdcPool::end_close(Lease& lease) {
  lease.state = State::Closed;
  lease.host.sender.forget_peer();
  --closing_;
  ++free_;
  serve();
  lease.host.sender.wake();
}

}  // namespace weft
