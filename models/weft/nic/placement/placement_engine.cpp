#include "weft/nic/placement/placement_engine.h"

#include "weft/nic/context/queue_pair.h"

namespace weft {
namespace {

void note_unplaceable(ResponderState& state, std::uint64_t sequence, Syndrome fault,
                      Opcode opcode) {
  if (sequence >= state.unplaceable) return;
  state.unplaceable = sequence;
  state.coming_fault = fault;
  state.blames_receive = opcode == Opcode::Send;
}

}  // namespace

Syndrome PlacementEngine::check(const QueuePair& pair, const Packet& packet) const {
  if (packet.framing == Framing::Aggregation && packet.result_rank == AggregationRequest::kLost)
    return Syndrome::RemoteOperationError;
  if (parts_.front == nullptr) {
    return packet.opcode > Opcode::WriteWithImmediate ? Syndrome::InvalidRequest
                                                      : pair.receives.check(packet);
  }
  const Syndrome verdict = parts_.front->check(pair, packet);
  const Syndrome syndrome = pair.receives.check(packet);
  // A missing receive request is found after a forbidden operation, and before a bad key.
  const bool prevails = syndrome == Syndrome::ReceiverNotReady ? verdict == Syndrome::InvalidRequest
                                                               : verdict != Syndrome::Ack;
  return prevails ? verdict : syndrome;
}

void PlacementEngine::refuse(QueuePair& pair, PacketPtr packet, std::uint64_t sequence,
                             Syndrome syndrome) {
  const bool is_not_ready = syndrome == Syndrome::ReceiverNotReady;
  ++(is_not_ready ? parts_.counters.out_of_buffer : parts_.counters.invalid);
  pair.release(*packet);
  if (is_not_ready) {
    pair.reorder.expected.claim_nak();  // the packets behind this one need no sequence NAK as well
    send_nak(pair, syndrome);
  } else if (syndrome != Syndrome::SequenceError) {
    note_unplaceable(pair.responder, sequence, syndrome, packet->opcode);
    fail_if_due(pair);
  }
}

void PlacementEngine::place(Write write, std::uint64_t sequence) {
  const Packet& packet = *write.packet;
  QueuePair& pair = *write.pair;
  if (pair.has_failed()) {  // by an earlier write of this run of held packets
    if (write.holds_credits) pair.release(packet);
    return;
  }
  const Locator place = pair.receives.accept(packet, sequence);
  write.sequence = sequence;
  write.issued_at = parts_.now();
  writes_.push(std::move(write));
  if (parts_.front != nullptr) return parts_.front->write(pair, place, packet);
  parts_.dma.write(place.address, packet.payload ? packet.payload.bytes().data() : nullptr,
                   packet.payload_bytes);
}

void PlacementEngine::on_write_done(bool succeeded) {
  const Write done = writes_.pop();
  QueuePair& pair = *done.pair;
  ResponderState& state = pair.responder;
  const Packet& packet = *done.packet;
  waits_.add(parts_.now() - done.issued_at);
  if (done.holds_credits) pair.release(packet);
  if (pair.is_stateless()) return finish_stateless(done, succeeded);
  if (pair.has_failed()) return;

  if (succeeded) {
    parts_.counters.delivered_bytes += packet.payload_bytes;
    pair.endpoint->on_placed(packet);
    if (is_write(packet.opcode) && packet.ends_message()) ++parts_.counters.write_requests;
  } else {
    note_unplaceable(state, done.sequence,
                     packet.opcode == Opcode::Send ? Syndrome::RemoteOperationError
                                                   : Syndrome::RemoteAccessError,
                     packet.opcode);
  }
  state.placed = std::min(done.placed_after, state.unplaceable);
  cqes_.complete_receives(pair);
  fail_if_due(pair);
  if (pair.has_failed()) return;
  const bool gap_closed =
      done.nak == Syndrome::SequenceError && state.placed < pair.reorder.expected.next();
  if (done.nak != Syndrome::Ack && !gap_closed) {
    pair.send_ack(done.nak);
  } else if (done.acknowledge) {
    pair.send_ack(Syndrome::Ack, &packet);
  }
}

void PlacementEngine::finish_stateless(const Write& done, bool succeeded) {
  if (!succeeded || done.is_repeat) {
    ++(succeeded ? parts_.counters.duplicates : parts_.counters.invalid);
  } else {
    parts_.counters.delivered_bytes += done.packet->payload_bytes;
  }
  if (done.packet->framing == Framing::Datagram) {
    last_datagram_ = parts_.now();
    return;
  }
  done.pair->send_ack_alone(succeeded ? Syndrome::Ack : Syndrome::RemoteAccessError, *done.packet);
}

// The write after which all before the expected packet is in memory; null if it is already.
PlacementEngine::Write* PlacementEngine::write_to_await(const QueuePair& pair) {
  if (pair.responder.placed == pair.reorder.expected.next()) return nullptr;
  for (std::uint32_t index = writes_.size(); index-- > 0;) {
    if (writes_[index].pair == &pair) return &writes_[index];
  }
  return nullptr;
}

void PlacementEngine::send_ack(QueuePair& pair, const Packet& cause) {
  Write* const pending = write_to_await(pair);
  if (pending == nullptr) return pair.send_ack(Syndrome::Ack, &cause);
  pending->acknowledge = true;
}

void PlacementEngine::send_nak(QueuePair& pair, Syndrome syndrome) {
  Write* const pending = write_to_await(pair);
  if (pending == nullptr) return pair.send_ack(syndrome);
  if (pending->nak != Syndrome::ReceiverNotReady) pending->nak = syndrome;
}

void PlacementEngine::fail_if_due(QueuePair& pair) const {
  if (pair.responder.placed < pair.responder.unplaceable) return;
  const Syndrome fault = pair.responder.coming_fault;
  cqes_.complete_receives_before(pair, pair.responder.placed);  // if they waited for a spill
  stop(pair, fault);
  pair.send_ack(fault);
  Failure failure = Failure::Flushed;
  if (pair.responder.blames_receive) {
    failure =
        fault == Syndrome::InvalidRequest ? Failure::InvalidRequest : Failure::LocalAccessError;
  } else if (parts_.front != nullptr) {
    parts_.front->on_fault(pair, fault);
  }
  CqeWriter::flush_receives(pair, failure);
}

void PlacementEngine::stop(QueuePair& pair, Syndrome fault) const {
  pair.responder.fault = fault;
  on_failure_(pair);
}

}  // namespace weft
