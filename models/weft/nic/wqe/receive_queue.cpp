#include "weft/nic/wqe/receive_queue.h"

namespace weft {

void ReceiveQueue::post(const ReceiveRequest& request) {
  if (request.id == 0 && request.address == 0 && request.bytes == 0) {
    ++blanks_;
    return;
  }
  fill_in(size());
  wqes_.push({request.address, request.bytes, {.id = request.id, .is_receive = true}});
}

Locator ReceiveQueue::record(const Packet& packet, std::uint64_t sequence, Locator remote) {
  if (is_response(packet.opcode)) {
    if (packet.ends_message())
      notices_[sequence] = {.opcode = packet.opcode, .request_index = packet.remote_key};
    return {packet.offset, packet.remote_key, Locator::Space::SendList};
  }
  if (wants_response(packet.opcode))
    notices_[sequence] = {packet.opcode,     remote,    packet.read_bytes, packet.request_index,
                          packet.operands(), packet.psn};
  if (!consumes_wqe(packet)) return remote;

  fill_in(position(packet) + 1);
  Wqe& wqe = wqes_[position(packet)];
  if (packet.ends_message()) {
    wqe.end = sequence + 1;
    Completion& completion = wqe.completion;
    completion.bytes = packet.message_bytes;
    if (packet.has_immediate()) completion.immediate = packet.immediate;
    completion.was_write = packet.opcode != Opcode::Send;
    completion.solicited = packet.solicits;
    completion.source = packet.source;
    if (packet.is_datagram_send())
      completion.source_number = static_cast<std::uint32_t>(packet.remote_address);
  }
  if (packet.opcode != Opcode::Send) return remote;
  return {wqe.address + packet.offset, packet.receive_index, Locator::Space::ReceiveList};
}

}  // namespace weft
