#include "weft/adapter/queue_context.h"

/// Responses as InfiniBand has them: with their requests' PSNs, and never acknowledged. The
/// requester finds their losses, and repeats the request for what it lacks.
namespace weft {

void QueueContext::number_response(std::uint64_t sequence, Packet& packet) {
  const auto place = served_.by_sequence(sequence);
  if (!place) return;
  packet.psn = wire_psn(place->psn());
  packet.ack_request = false;
  packet.framing = Framing::Standard;  // its PSN says where it goes
  if (replayed_from_ > place->response.first && replayed_from_ <= sequence) {
    // The rest of a response is a message of its own.
    const auto skipped =
        static_cast<std::uint32_t>(replayed_from_ - place->response.first) * responses_->mtu();
    packet.offset -= skipped;
    packet.message_bytes -= skipped;
  }
  packet.wire_bytes = wire::bytes(responses_->connection.protocol, packet);
  if (is_failing_ && sequence + 1 == served_.end()) soon(&QueueContext::fail_once_served);
}

// A read is done again, and an atomic's result is only sent again.
void QueueContext::replay_responses(std::uint32_t psn) {
  const auto place = served_.by_psn(psn);
  if (!place || place->sequence() >= responses_->sender.next()) return;
  replayed_from_ = place->sequence();
  responses_->sender.rewind_to(replayed_from_);
  responses_->sender.wake();
}

bool QueueContext::accept_response(Packet& packet) {
  const auto place = awaited_.by_psn(packet.psn);
  if (!place || !is_response(packet.opcode) || !sends_.has(place->response.wqe)) return false;
  const ResponseMap::Response& response = place->response;
  Wqe& wqe = sends_.at(response.wqe);
  if (!has_response_mtu(packet, wqe)) return false;
  packet.psn = wire_psn(place->sequence());
  packet.remote_key = response.wqe;
  packet.offset = place->index * requests_->mtu();
  packet.message_bytes = wqe.bytes;
  requests_->sender.on_implicit_ack(response.psn + response.packets);
  return true;
}

void QueueContext::repeat_request() {
  const auto missing = awaited_.by_sequence(responses_->reorder.expected.next());
  if (!missing || missing->psn() >= requests_->sender.never_sent()) return;
  const ResponseMap::Response& response = missing->response;
  requests_->repeat_request(for_transport(sends_.at(response.wqe), response.wqe), response.psn,
                            missing->psn());
}

}  // namespace weft
