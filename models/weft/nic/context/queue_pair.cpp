#include "weft/nic/context/queue_pair.h"

namespace weft {
namespace {

std::uint64_t& counter_of(Opcode opcode, NicCounters& counters) {
  switch (opcode) {
    case Opcode::Notification:
      return counters.notifications_sent;
    case Opcode::Probe:
      return counters.probes;
    case Opcode::ProbeReply:
      return counters.probe_replies;
    case Opcode::Credit:
      return counters.credits;
    case Opcode::CreditRequest:
      return counters.credit_requests;
    case Opcode::Close:
      return counters.closes;
    case Opcode::Closed:
      return counters.close_answers;
    default:
      throw ProtocolError(
          "a transport's own packets are Credits, CreditRequests, Closes and their answers");
  }
}

std::uint32_t mtu_of(const QueuePairConfig& config, const NicConfig& nic) {
  return config.mtu != 0 ? std::min(config.mtu, nic.mtu) : nic.mtu;
}

}  // namespace

QueuePair::QueuePair(NicParts& parts, const QueuePairConfig& settings, const Connection& ends,
                     std::uint32_t number, RetryContext& retry, ReliableSender::Listener listener)
    : EndpointHost(ends, retry, settings.first_psn, std::move(listener)),
      config(settings),
      index(number),
      sends(config.segment_bytes != 0 ? config.segment_bytes : mtu_of(config, parts.config),
            config.first_psn),
      reorder{PsnTracker(config.first_psn), ExpectedSequence(config.first_psn)},
      responder{config.first_psn},
      parts_(parts) {}

std::uint32_t QueuePair::mtu() const { return mtu_of(config, parts_.config); }

EndpointHost::Plane QueuePair::plane(unsigned plane) const {
  const Path& path = paths[plane];
  return {port(plane).index(), port(plane).rate(), path.packet_bytes,
          path.control ? path.control->byte_window() : std::numeric_limits<double>::infinity()};
}

void QueuePair::send_control(PacketPtr packet, unsigned lane, unsigned plane) const {
  ++counter_of(packet->opcode, parts_.counters);
  connection.address(*packet, static_cast<std::uint8_t>(lane), plane);
  port(plane).send(std::move(packet));
}

void QueuePair::repeat_request(const SendRequest& request, std::uint64_t first_psn,
                               std::uint64_t psn) const {
  SendQueue queue(mtu(), first_psn);
  queue.post(request);
  PacketPtr packet = make_packet();
  queue.describe(psn, *packet);
  packet->psn = wire_psn(psn);
  packet->resent = packet->ack_request = true;
  ++parts_.counters.retransmissions;
  connection.address(*packet, connection.lane);
  port(0).send(std::move(packet));
}

void QueuePair::send_ack(Syndrome syndrome, const Packet* cause) {
  if (is_unanswered(connection.framing)) return;
  if (has_unacked_responses()) {
    if (syndrome == Syndrome::SequenceError) parts_.front->on_missing_response(*this);
    return;
  }
  PacketPtr ack = make_acknowledgement(syndrome, responder.placed);
  ack->retry_after_ns = static_cast<std::uint32_t>(config.not_ready_delay / 1_ns);
  reorder.report.forget_before(responder.placed);
  reorder.report.move_into(*ack);
  fill_ack(*ack, cause);
  send_ack(std::move(ack), reorder.latest_plane, cause);
}

void QueuePair::send_ack_alone(Syndrome syndrome, const Packet& cause) {
  PacketPtr ack = make_acknowledgement(syndrome, cause.psn);
  ack->resent = cause.resent;
  fill_ack(*ack, &cause);
  if (!connection.may_reorder)
    ack->out_of_order = reorder.expected.distance(cause.psn) != 0 ? 1 : 0;
  send_ack(std::move(ack), plane_of(cause), &cause);
}

void QueuePair::fill_ack(Packet& ack, const Packet* cause) const {
  endpoint->fill_ack(ack, cause);
  if (cause == nullptr || !ack.has_answered) return;
  ack.resent = cause->resent;
  ack.out_of_order =
      static_cast<std::uint16_t>(std::min<std::uint32_t>(reorder.early_packets, 0xfffe));
}

// An ACK that describes a packet returns that packet's entropy, which tells the sender of its path.
void QueuePair::send_ack(PacketPtr ack, unsigned plane, const Packet* cause) const {
  ++parts_.counters.acknowledgements;
  connection.address(*ack, connection.ack_lane, plane);
  if (cause != nullptr && ack->has_answered) ack->entropy = cause->entropy;
  if (!parts_.reorder_pool.is_spilling(reorder.pool)) return port(plane).send(std::move(ack));
  ack->service_time = static_cast<std::uint16_t>(std::min<std::int64_t>(
      ack->service_time + (reorder.pool.spilling_until - parts_.now()) / 128_ns, 0xffff));
  parts_.reorder_pool.after_spills(
      reorder.pool, [&exit = port(plane), held = std::make_shared<PacketPtr>(std::move(ack))] {
        exit.send(std::move(*held));
      });
}

}  // namespace weft
