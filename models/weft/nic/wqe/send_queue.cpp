#include "weft/nic/wqe/send_queue.h"

#include "weft/packet/wire.h"

namespace weft {

std::uint64_t SendQueue::post(const SendRequest& request) {
  const std::uint64_t first = posted_end_;
  posted_end_ += packets_in(request.reserves_psns ? request.immediate : request.bytes, mtu_);
  wqes_.push({request, first, posted_end_, receives_consumed_, stream_posted_});
  stream_posted_ += wire::kStreamHeaderBytes + request.bytes;
  if (request.opcode == Opcode::Send || request.opcode == Opcode::WriteWithImmediate)
    ++receives_consumed_;
  return posted_end_;
}

Locator SendQueue::describe(std::uint64_t sequence, Packet& packet) {
  if (sequence < wqes_[cursor_].first) cursor_ = 0;
  while (sequence >= wqes_[cursor_].end) ++cursor_;
  const Wqe& wqe = wqes_[cursor_];
  const SendRequest& request = wqe.request;
  packet.opcode = request.opcode;
  packet.message_bytes = request.bytes;
  const std::uint32_t skipped = static_cast<std::uint32_t>(sequence - wqe.first) * mtu_;
  packet.offset = request.reserves_psns ? 0 : skipped;
  packet.payload_bytes = std::min(mtu_, request.bytes - packet.offset);
  packet.receive_index = wqe.receive_index;
  packet.immediate = request.immediate;
  packet.stream_offset =
      wqe.stream_offset + (packet.starts_message() ? 0 : wire::kStreamHeaderBytes + packet.offset);
  if (request.aggregation.withholds_data) packet.withhold_payload();
  packet.remote_address = request.remote_address;
  packet.remote_key = request.remote_key;
  packet.sends_immediate = request.sends_immediate;
  packet.is_global = request.is_global;
  packet.solicits = request.solicits && packet.ends_message();
  if (wants_response(request.opcode)) packet.request_index = request.local_key;
  if (request.reserves_psns) {  // from a later PSN, it asks for the rest
    packet.remote_address += skipped;
    packet.read_bytes -= skipped;
  }
  if (is_atomic(request.opcode)) packet.set_operands(request.operands);
  return {request.local_address + packet.offset, request.local_key, request.space};
}

EndpointHost::Backlog SendQueue::backlog_from(std::uint64_t sequence) const {
  std::uint32_t bytes = 0;
  for (std::uint32_t index = wqes_.size(); index-- > 0 && wqes_[index].end > sequence;) {
    const Wqe& wqe = wqes_[index];
    if (wqe.end > fetched_end_) continue;
    bytes += wqe.request.bytes -
             static_cast<std::uint32_t>(sequence - std::min(sequence, wqe.first)) * mtu_;
  }
  return {fetched_end_ - std::min(fetched_end_, sequence), bytes};
}

std::optional<SendRequest> SendQueue::retire_before(std::uint64_t sequence) {
  if (wqes_.empty() || wqes_.front().end > sequence) return std::nullopt;
  if (cursor_ > 0) --cursor_;
  return wqes_.pop().request;
}

}  // namespace weft
