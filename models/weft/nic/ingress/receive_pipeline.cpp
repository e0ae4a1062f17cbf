#include "weft/nic/ingress/receive_pipeline.h"

#include "weft/nic/context/queue_pair.h"

namespace weft {

ReceivePipeline::ReceivePipeline(const sc_core::sc_module_name& name, NicParts& parts,
                                 Blocks blocks)
    : sc_module(name),
      parts_(parts),
      blocks_(blocks),
      period_(parts.config.clock.period()),
      head_has_turn_(parts.addresses.size()),
      on_cores_(parts.domain.calendar(), Phase::Receive,
                [this](std::pair<QueuePair*, PacketPtr> done) {
                  blocks_.reorder.receive(*done.first, std::move(done.second));
                }) {}

void ReceivePipeline::on_arrival(LinkPort& port) {
  if (std::exchange(head_has_turn_[port.index()], 0) == 0) {
    const Time turn = std::max(parts_.now(), free_at_);
    free_at_ = turn + period_;
    if (turn > parts_.now()) {
      waits_.add(turn - parts_.now());
      head_has_turn_[port.index()] = 1;
      return port.hold_until(turn);
    }
  }
  PacketPtr packet = port.take();
  if (!packet) return;
  port.prefetch_next();
  ++packets_;
  QueuePair* const pair = packet->damaged ? nullptr : blocks_.contexts.find(*packet, port.index());
  if (pair != nullptr) return dispatch(*pair, std::move(packet));
  port.release(packet->lane, packet->wire_bytes);
  ++(packet->damaged ? parts_.counters.damaged_drops : parts_.counters.invalid);
}

void ReceivePipeline::dispatch(QueuePair& pair, PacketPtr packet) {
  const unsigned plane = pair.plane_of(*packet);
  if (carries_data(packet->opcode)) {
    if (packet->ecn == Ecn::Marked) blocks_.congestion.on_marked(pair.paths[plane]);
    pair.endpoint->on_data(*packet, plane);
    if (!parts_.traits.transport.runs_on_cores)
      return blocks_.reorder.receive(pair, std::move(packet));
    const Time done =
        blocks_.transport.run_on_core(pair.index, parts_.now(), packet->payload_bytes);
    return on_cores_.add(done, {&pair, std::move(packet)});
  }
  pair.release(*packet);
  if (packet->opcode == Opcode::Acknowledge) return pair.sender.on_acknowledgement(*packet);
  blocks_.congestion.on_signal(pair.paths[plane], *packet);
  blocks_.scheduler.on_sender_change(pair);
}

}  // namespace weft
