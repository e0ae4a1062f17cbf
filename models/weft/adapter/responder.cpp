#include "weft/adapter/queue_context.h"
#include "weft/packet/encoding.h"
#include "weft/packet/ip.h"

/// A queue pair's receive ring, and what it does for its peer.
namespace weft {

void QueueContext::begin_receives() {
  while (!is_live() && !receives_.fetched.empty())
    end_oldest(receives_, {.opcode = WEFT_OPCODE_RECEIVED, .status = WEFT_STATUS_FLUSHED}, true);
  if (requests_ == nullptr) return;
  const std::uint32_t gap = is(WEFT_KIND_DATAGRAMS) ? WEFT_DATAGRAM_GAP : 0;
  for (; receives_.has(receives_.begun); ++receives_.begun) {
    const std::uint32_t bytes = receives_.at(receives_.begun).bytes;
    (void)parts_.nic.post_receive(*requests_, {receives_.begun, gap, bytes - std::min(gap, bytes)});
  }
}

// A packet that is early takes WQEs for the messages before its own too, which keeps them in order.
void QueueContext::take_from_srq(const Packet& packet) {
  const std::uint32_t position = packet.receive_index - receives_.ended;
  while (static_cast<std::int32_t>(position - receives_.fetched.size()) >= 0) {
    std::optional<Wqe> wqe = srq_->take();
    if (!wqe) break;
    receives_.fetched.push(std::move(*wqe));
  }
  begin_receives();
}

void QueueContext::place_grh(const Packet& datagram) {
  if ((!is_ethernet(protocol()) && !datagram.is_global) || !receives_.has(datagram.receive_index))
    return;
  receives_.at(datagram.receive_index).head.flags |= WEFT_FLAG_GLOBAL;
  Transfer write{.own_data = Payload::allocate(WEFT_DATAGRAM_GAP)};
  std::ranges::copy(encode_grh(protocol(), datagram), write.own_data.fill().begin());
  locate({0, datagram.receive_index, Locator::Space::ReceiveList}, true, WEFT_DATAGRAM_GAP, write);
  parts_.transfers.add(Transfers::kWrite, std::move(write));
}

void QueueContext::on_receive_done(const Completion& done) {
  if (done.failure == Failure::Flushed) return;  // failing flushes the whole ring
  weft_completion cqe{
      .bytes = done.bytes + (is(WEFT_KIND_DATAGRAMS) ? WEFT_DATAGRAM_GAP : 0),
      .immediate = done.immediate.value_or(0),
      .source = done.source,
      .source_number = done.source_number % ip::kQueuePairs,
      .opcode =
          static_cast<std::uint8_t>(done.was_write ? WEFT_OPCODE_WRITTEN : WEFT_OPCODE_RECEIVED),
      .flags = static_cast<std::uint8_t>((done.immediate ? WEFT_FLAG_IMMEDIATE : 0) |
                                         (done.solicited ? WEFT_FLAG_SOLICITED : 0))};
  if (done.source_number >= ip::kQueuePairs)  // see connection_for()
    cqe.service_level = static_cast<std::uint8_t>(done.source_number / ip::kQueuePairs - 1);
  if (is(WEFT_KIND_BARE_NOTICES)) {
    if (done.failure != Failure::None) return on_fault(Syndrome::InvalidRequest);
    cqe.context = setup_.context;
    receives_.cq->add(cqe);
    return (void)parts_.nic.post_receive(*requests_, {});
  }
  cqe.flags |= receives_.fetched.front().head.flags;
  if (done.failure != Failure::None) {
    const weft_status own = receives_.fetched.front().status;
    cqe.status =
        static_cast<std::uint8_t>(done.failure == Failure::InvalidRequest ? WEFT_STATUS_BAD_LENGTH
                                  : own != WEFT_STATUS_OK                 ? own
                                                          : WEFT_STATUS_LOCAL_PROTECTION);
    is_failing_ = true;
  }
  end_oldest(receives_, cqe, true);
  if (done.failure != Failure::None) fail_once_served();
}

// Every packet of a message but the last is full, so both ends must have the same MTU.
bool QueueContext::fits_mtu(const Packet& packet) const {
  if (packet.framing == Framing::Aggregation || packet.is_datagram_send()) return true;
  const std::uint32_t mtu = requests_->config.mtu;
  return packet.ends_message() ? packet.payload_bytes <= mtu : packet.payload_bytes == mtu;
}

Syndrome QueueContext::check_send(const Packet& packet) {
  if (packet.is_datagram_send() && packet.remote_key != datagram_key_)
    return Syndrome::SequenceError;
  if (srq_) take_from_srq(packet);
  if (!receives_.has(packet.receive_index))
    return is(WEFT_KIND_BARE_NOTICES) ? Syndrome::InvalidRequest : Syndrome::ReceiverNotReady;
  if (!fits_mtu(packet)) return Syndrome::InvalidRequest;
  const Wqe& receive = receives_.at(packet.receive_index);
  if (receive.status != WEFT_STATUS_OK) return Syndrome::RemoteOperationError;
  return packet.is_datagram_send() && receive.bytes < WEFT_DATAGRAM_GAP ? Syndrome::InvalidRequest
                                                                        : Syndrome::Ack;
}

// A response makes way for another once its last packet has been sent.
std::uint32_t QueueContext::reads_held() const {
  if (responses_ == nullptr || responses_->sender.failure() != Failure::None)
    return to_serve_.size();
  return to_serve_.size() + served_.count_from(responses_->sender.never_sent());
}

// In the order of Linux's rxe: the operation, the resources, the length, the key, the alignment.
Syndrome QueueContext::check(const Packet& packet) {
  if (is_response(packet.opcode)) return check_response(packet);
  if (state_ == WEFT_STATE_CONNECTED && std::exchange(reports_established_, false))
    parts_.interrupts.raise(WEFT_EVENT_QP_ESTABLISHED, handle_);
  if (packet.opcode == Opcode::Send) return check_send(packet);

  const bool writes = is_write(packet.opcode);
  const bool atomic = is_atomic(packet.opcode);
  const weft_access access = writes   ? WEFT_ACCESS_REMOTE_WRITE
                             : atomic ? WEFT_ACCESS_REMOTE_ATOMIC
                                      : WEFT_ACCESS_REMOTE_READ;
  if ((access_ & access) == 0 || (writes ? !fits_mtu(packet) : reads_held() >= responder_reads_))
    return Syndrome::InvalidRequest;
  const std::uint32_t bytes = writes ? packet.message_bytes : atomic ? 8 : packet.read_bytes;
  if (bytes > 0 && !parts_.keys.translate({packet.remote_address, bytes, packet.remote_key},
                                          setup_.domain, access))
    return Syndrome::RemoteAccessError;
  if (srq_ && ReceiveQueue::consumes_wqe(packet)) take_from_srq(packet);
  return atomic && packet.remote_address % 8 != 0 ? Syndrome::InvalidRequest : Syndrome::Ack;
}

void QueueContext::on_notice(const Notice& notice) {
  if (is_response(notice.opcode)) return on_response(notice.request_index);
  to_serve_.push(notice);
  soon(&QueueContext::serve);
}

// In order, so that a read sees the atomic before it.
void QueueContext::serve() {
  while (!to_serve_.empty() && !is_in_atomic_ && is_live() && responses() != nullptr) {
    if (is_atomic(to_serve_.front().opcode)) {
      is_in_atomic_ = true;
      return parts_.begin_atomic([self = shared_from_this()] { self->run_atomic(); });
    }
    ++parts_.counters.reads_served;
    respond(Opcode::ReadResponse, to_serve_.front().place);
  }
}

void QueueContext::run_atomic() {
  const auto end = [this, self = shared_from_this()](bool succeeded, std::uint64_t old) {
    parts_.end_atomic();
    is_in_atomic_ = false;
    if (!succeeded || !is_live()) return fail(WEFT_EVENT_QP_ACCESS);
    ++parts_.counters.atomics_served;
    respond(Opcode::AtomicResponse, {.address = old, .space = Locator::Space::Value});
    serve();
  };
  const Notice notice = to_serve_.front();
  const weft_segment word{notice.place.address, 8, notice.place.key};
  Transfer read{.own_data = Payload::allocate(8)};
  if (is_live()) add_piece(word, setup_.domain, WEFT_ACCESS_REMOTE_ATOMIC, read);
  read.done = [this, end, notice, word](const Transfer& done) {
    const auto bus_address = parts_.keys.translate(word, setup_.domain, WEFT_ACCESS_REMOTE_ATOMIC);
    if (!done.succeeded || !is_live() || !bus_address) return end(false, 0);
    const auto old = load<std::uint64_t>(done.own_data.bytes());
    const bool adds = notice.opcode == Opcode::FetchAdd;
    if (!adds && old != notice.operands.compare) return end(true, old);
    const std::uint64_t value = notice.operands.operand + (adds ? old : 0);
    parts_.transfers.store(*bus_address, &value, sizeof value,
                           [end, old](const Transfer& write) { end(write.succeeded, old); });
  };
  parts_.transfers.add(Transfers::kFetch, std::move(read));
}

void QueueContext::respond(Opcode opcode, Locator from) {
  const Notice notice = to_serve_.pop();
  ++responses_out_;
  served_.push(notice.psn, packets_in(notice.bytes, responses_->mtu()));
  // A requester that keeps to the limit has had the oldest response before it asks for this one.
  ReliableSender& sender = responses_->sender;
  while (served_.size() > responder_reads_ && served_.oldest().end() <= sender.never_sent()) {
    const std::uint64_t end = served_.pop().end();
    if (responses_->shares_psns) sender.on_implicit_ack(end);
  }
  (void)parts_.nic.post_send(*responses_, {.id = kResponseId,
                                           .opcode = opcode,
                                           .local_address = from.address,
                                           .bytes = notice.bytes,
                                           .local_key = from.key,
                                           .remote_key = notice.request_index,
                                           .space = from.space});
}

// InfiniBand does not acknowledge responses, so a requester that has gone is no error here.
void QueueContext::on_response_done(Failure failure) {
  if (failure == Failure::LocalAccessError) return fail(WEFT_EVENT_QP_ACCESS);
  --responses_out_;
  if (is_failing_) fail_once_served();
}

void QueueContext::on_fault(Syndrome fault) {
  is_failing_ = true;
  cause_ = fault == Syndrome::RemoteAccessError ? WEFT_EVENT_QP_ACCESS : WEFT_EVENT_QP_REQUEST;
  // The transport may have completed earlier receives at this instant, and they are good.
  parts_.later.add(parts_.now() + 1_ps, [self = shared_from_this()] { self->fail_once_served(); });
}

// Requests that came before a bad one still get their responses.
void QueueContext::fail_once_served() {
  const bool has_sent_all = responses_ != nullptr && responses_->shares_psns &&
                            responses_->sender.next() == served_.end();
  if (!to_serve_.empty() || (responses_out_ > 0 && !has_sent_all)) return;
  cause_ ? fail(*cause_) : fail();
}

}  // namespace weft
