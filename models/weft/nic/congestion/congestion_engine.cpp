#include "weft/nic/congestion/congestion_engine.h"

#include "weft/nic/context/queue_pair.h"

namespace weft {
namespace {

void send_signal(const Path& path, Opcode opcode, unsigned lane, ProbeFields probe = {}) {
  PacketPtr packet = make_packet();
  packet->opcode = opcode;
  packet->probe = probe;
  path.pair->send_control(std::move(packet), lane, path.plane);
}

/// A probe's clock.
constexpr std::uint32_t timestamp_of(Time time) { return static_cast<std::uint32_t>(time / 1_ns); }

}  // namespace

CongestionEngine::CongestionEngine(const sc_core::sc_module_name& name, NicParts& parts)
    : sc_module(name),
      parts_(parts),
      owed_cnps_(parts.domain.calendar(), Phase::Timeout, [this](Path* path) { send_cnp(*path); }) {
}

void CongestionEngine::on_marked(Path& path) {
  ++parts_.counters.marked_packets;
  const bool notifies = parts_.traits.signals.marks == CongestionSignals::Marks::Notified;
  if (!notifies || !path.control || path.owes_cnp) return;
  if (parts_.now() >= path.next_cnp) return send_cnp(path);
  path.owes_cnp = true;
  owed_cnps_.add(path.next_cnp, &path);
}

void CongestionEngine::send_cnp(Path& path) const {
  path.owes_cnp = false;
  path.next_cnp = parts_.now() + parts_.config.congestion.notification_gap;
  send_signal(path, Opcode::Notification, parts_.config.control_lane);
}

void CongestionEngine::on_signal(Path& path, const Packet& packet) const {
  if (packet.opcode == Opcode::Probe)
    return send_signal(path, Opcode::ProbeReply, parts_.config.control_lane, packet.probe);
  if (path.control) path.control->advance(parts_.now());
  if (packet.opcode == Opcode::Credit || packet.opcode == Opcode::CreditRequest ||
      packet.opcode >= Opcode::Close)
    return path.pair->endpoint->on_control(packet, path.plane);
  if (!path.control) return;
  if (packet.opcode == Opcode::ProbeReply) return on_probe_reply(path, packet);
  ++parts_.counters.notifications_handled;
  path.control->on_notification(parts_.now());
}

void CongestionEngine::on_ack_event(QueuePair& pair, const AckEvent& event) const {
  if (event.probes_tail) {  // a full window must not hold back the packet that is to open it
    for (Path& path : pair.paths) path.awaits_answer = false;
  }
  const Packet* const ack = event.acknowledgement;
  const Path& path = pair.paths[ack != nullptr ? pair.plane_of(*ack) : 0];
  if (path.spraying) tell_spraying(path, event);
  if (!path.control) return;
  const Time now = parts_.now();
  const Scoreboard* const board = pair.sender.board();
  for (Path& each : pair.paths) {
    if (each.share != nullptr)
      each.count_in_share(
          pair.sender.failure() == Failure::None ? board->bytes_in_flight(each.plane) : 0);
  }
  CongestionControl::Loss loss{
      pair.sender.in_flight(path.plane) + event.lost, event.bytes_lost,
      board != nullptr ? board->bytes_in_flight(path.plane) + path.others_in_flight() : 0};
  path.control->advance(now);
  if (event.bytes_trimmed > 0) {
    loss.bytes = event.bytes_trimmed;
    loss.at_last_hop = ack->syndrome == Syndrome::TrimmedAtLastHop;
    return path.control->on_trim(now, loss);
  }
  if (ack != nullptr) {
    CongestionControl::Delivery delivery{event.delivered,      ack->marks,
                                         loss.in_flight,       event.bytes_delivered,
                                         loss.bytes_in_flight, event.round_trip};
    if (ack->tag != Tag::None) delivery.tag = parts_.config.uet.csig.value_of(ack->csig.signal);
    path.control->on_delivery(now, delivery);
  }
  if (event.lost > 0) path.control->on_loss(now, loss);
  if (event.timed_out) path.control->on_timeout(now, loss);
}

// A trim at the last hop says nothing against the path, which had no choice there.
void CongestionEngine::tell_spraying(const Path& path, const AckEvent& event) const {
  using Feedback = Spraying::Feedback;
  const auto tell = [&](std::uint16_t port, Feedback feedback) {
    const std::uint32_t entropy =
        (port - path.pair->connection.entropy) & (parts_.config.uet.entropies - 1);
    path.spraying->on_feedback(parts_.now(), static_cast<std::uint16_t>(entropy), feedback);
  };
  const Scoreboard* const board = path.pair->sender.board();
  if (event.timed_out && board != nullptr) tell(board->oldest_entropy(), Feedback::TimedOut);
  const Packet* const ack = event.acknowledgement;
  if (ack == nullptr || !ack->has_answered) return;
  tell(ack->entropy, ack->syndrome == Syndrome::Trimmed ? Feedback::Trimmed
                     : ack->marks > 0                   ? Feedback::Marked
                                                        : Feedback::Clean);
}

void CongestionEngine::probe(QueuePair& pair) const {
  const Time now = parts_.now();
  const TelemetryConfig& config = parts_.config.congestion.telemetry;
  for (Path& path : pair.paths) {
    if (path.probe_expiry != kNever) {
      if (now < path.probe_expiry) continue;
      // If no plane answers, the cause is congestion, so none is masked.
      const auto is_answered = [](const Path& other) { return other.lost_probes == 0; };
      if (++path.lost_probes >= config.lost_probes && !path.masked &&
          std::any_of(pair.paths.begin(), pair.paths.end(), is_answered)) {
        path.masked = true;
        ++parts_.counters.planes_masked;
      }
    }
    path.probe_expiry =
        now + (pair.config.round_trip + config.target) * (2 << std::min(path.lost_probes, 3U));
    send_signal(path, Opcode::Probe, pair.connection.lane, {.timestamp = timestamp_of(now)});
  }
}

void CongestionEngine::on_probe_reply(Path& path, const Packet& reply) const {
  const Time now = parts_.now();
  path.probe_expiry = kNever;
  path.lost_probes = 0;
  path.masked = false;
  const std::uint32_t took = timestamp_of(now) - reply.probe.timestamp;
  // Rounded up, so that a probe sent at a reply's instant does not seem to precede it.
  const Time sent_at = now - std::max(took * 1_ns - 1_ns, 0_ps);
  path.control->on_probe(now, {sent_at, reply.probe.queue_delay * 1_ns});
}

bool CongestionEngine::should_avoid(const Path& path) {
  const QueuePair& pair = *path.pair;
  const auto works = [&](const Path& way) { return !way.masked && pair.port(way.plane).is_up(); };
  if (works(path) && !pair.sender.was_lost_on(path.plane)) return false;
  return std::any_of(pair.paths.begin(), pair.paths.end(),
                     [&](const Path& other) { return &other != &path && works(other); });
}

}  // namespace weft
