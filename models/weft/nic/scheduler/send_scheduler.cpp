#include "weft/nic/scheduler/send_scheduler.h"

#include "weft/nic/context/queue_pair.h"
#include "weft/nic/cqe/cqe_writer.h"
#include "weft/packet/ip.h"

namespace weft {
namespace {

constexpr std::uint16_t kNoChannel = 0xffff;

}  // namespace

SendScheduler::SendScheduler(const sc_core::sc_module_name& name, NicParts& parts,
                             Transport& transport, const CongestionEngine& congestion,
                             std::uint32_t lanes)
    : sc_module(name),
      parts_(parts),
      transport_(transport),
      congestion_(congestion),
      period_(parts.config.clock.period()),
      lanes_(lanes),
      channel_index_(parts.addresses.size() * lanes, kNoChannel),
      pipe_timer_(parts.domain.calendar(), Phase::Memory, [this] { pump(); }),
      sleepers_(parts.domain.calendar(), Phase::Memory, [this](Path* path) { on_wake(*path); }) {}

void SendScheduler::add(const QueuePair& pair) {
  for (const Path& path : pair.paths) {
    std::uint16_t& index =
        channel_index_[(pair.config.port + path.plane) * lanes_ + pair.config.lane];
    if (index != kNoChannel) continue;
    index = static_cast<std::uint16_t>(channels_.size());
    channels_.emplace_back();
  }
}

SendScheduler::Channel& SendScheduler::channel_of(const Path& path) {
  const QueuePairConfig& config = path.pair->config;
  return channels_[channel_index_[(config.port + path.plane) * lanes_ + config.lane]];
}

void SendScheduler::on_sender_change(QueuePair& pair) {
  CqeWriter::complete_sends(pair);
  // Those that have waited go before the one whose ACK made the room.
  bool has_woken = false;
  for (const Path& path : pair.paths)
    has_woken |= path.share != nullptr && !path.share->waiting.empty() && wake_sharers(path);
  if (fail_if_unreadable(pair)) return;  // failing has called this again
  if ((pair.sender.failure() == Failure::None && schedule(pair)) || has_woken) pump();
}

bool SendScheduler::wake_sharers(const Path& path) {
  SharedCongestion& share = *path.share;
  const double room = share.control->byte_window() - static_cast<double>(share.bytes_in_flight);
  const double places =
      std::max(std::floor(room / path.packet_bytes), share.bytes_in_flight == 0 ? 1.0 : 0.0);
  std::uint32_t woken = 0;
  for (std::uint32_t left = share.waiting.size(); left > 0 && woken < places; --left) {
    Path& next = *share.waiting.pop();
    next.waits_in_share = false;
    if (schedule(*next.pair)) ++woken;
  }
  return woken > 0;
}

// The messages before an unreadable one finish first, so that none of them takes the blame.
bool SendScheduler::fail_if_unreadable(QueuePair& pair) {
  if (pair.unreadable == kNoSequence || pair.sender.failure() != Failure::None) return false;
  if (pair.sender.acknowledged() < pair.unreadable && !pair.has_unacked_responses()) return false;
  pair.sender.fail(Failure::LocalAccessError);
  return true;
}

bool SendScheduler::is_window_full(const Path& path) {
  const ReliableSender& sender = path.pair->sender;
  if (path.others_in_flight() > 0)
    return static_cast<double>(path.share->bytes_in_flight + path.packet_bytes) >
           path.control->byte_window();
  const std::uint32_t in_flight = sender.in_flight(path.plane);
  if (in_flight >= path.control->window()) return in_flight > 0;
  return in_flight > 0 && sender.board() != nullptr &&
         static_cast<double>(sender.board()->bytes_in_flight(path.plane) + path.packet_bytes) >
             path.control->byte_window();
}

void SendScheduler::note(Path& path, Hold hold) {
  if (path.held.hold != hold) channel_of(path).holds.change(path.held, hold, parts_.now());
}

void SendScheduler::on_silence(QueuePair& pair) {
  for (Path& path : pair.paths) {
    if (!path.scheduled) path.held.hold = Hold::Silence;
  }
}

Time SendScheduler::time_held(std::size_t port, Hold hold) const {
  Time max{0};
  for (std::uint32_t lane = 0; lane < lanes_; ++lane) {
    const std::uint16_t index = channel_index_[port * lanes_ + lane];
    if (index != kNoChannel) max = std::max(max, channels_[index].holds[hold]);
  }
  return max;
}

bool SendScheduler::can_send(QueuePair& pair) {
  if (pair.can_send()) return true;
  const ReliableSender& sender = pair.sender;
  Hold hold = sender.is_stopped() ? Hold::NotReady : Hold::Window;
  if (!pair.sends.has_packet(sender.next()))
    hold = sender.acknowledged() < sender.first_unsent() ? Hold::Answer : Hold::Nothing;
  for (Path& path : pair.paths) note(path, hold);
  return false;
}

// A path that only time holds back gets a wake-up.
bool SendScheduler::is_open(Path& path) {
  const auto is_held_by = [&](Hold hold) {
    note(path, hold);
    return false;
  };
  const QueuePair& pair = *path.pair;
  if (pair.paths.size() > 1 && CongestionEngine::should_avoid(path))
    return is_held_by(Hold::Nothing);
  const Time now = parts_.now();
  Time opens = path.core_free_at;
  Hold hold = Hold::Nothing;  // a core's time is counted by the transport
  if (path.control) path.control->advance(now);
  // A window that has shrunk still lets one packet go, to ask for the ACK that will open it.
  const bool is_full = path.control && path.awaits_answer && is_window_full(path);
  if (!pair.endpoint->is_ready()) return is_held_by(Hold::Context);
  if (is_full && path.share != nullptr && !std::exchange(path.waits_in_share, true))
    path.share->waiting.push(&path);
  if (!is_full && !pair.endpoint->may_send(path.plane)) return is_held_by(Hold::ReceiverCredit);
  if (path.control) {
    const Time allowed =
        std::min(is_full ? kNever : path.paced_until(), path.control->next_increase());
    if (allowed > opens) hold = is_full ? Hold::CongestionWindow : Hold::Pace;
    opens = std::max(opens, allowed);
  }
  if (opens <= now) {
    note(path, Hold::Fetch);
    return true;
  }
  if (opens < path.wake_at) sleepers_.add(path.wake_at = opens, &path);
  return is_held_by(hold);
}

bool SendScheduler::schedule(QueuePair& pair) {
  if (!can_send(pair)) return false;
  bool added = false;
  for (Path& path : pair.paths) {
    if (path.scheduled || !is_open(path)) continue;
    path.scheduled = added = true;
    channel_of(path).ready.push(&path);
  }
  return added;
}

void SendScheduler::on_wake(Path& path) {
  if (path.wake_at != parts_.now()) return;
  path.wake_at = kNever;
  if (schedule(*path.pair)) pump();
}

SendScheduler::Channel* SendScheduler::next_channel() {
  for (std::size_t tried = 0; tried < channels_.size(); ++tried) {
    Channel& channel = channels_[next_channel_];
    if (!channel.ready.empty() && channel.staged_bytes < parts_.config.send_buffer) return &channel;
    if (++next_channel_ == channels_.size()) next_channel_ = 0;
  }
  return nullptr;
}

void SendScheduler::pump() {
  if (std::exchange(pumping_, true)) return;  // a read completed within its own call
  while (fetches_.size() < parts_.config.dma_reads) {
    Channel* const channel = next_channel();
    if (channel == nullptr) break;
    if (parts_.now() < pipe_free_at_) {
      pipe_timer_.no_later_than(pipe_free_at_);
      break;
    }
    if (++next_channel_ == channels_.size()) next_channel_ = 0;
    Path& path = *channel->ready.pop();
    path.scheduled = false;
    if (can_send(*path.pair) && is_open(path)) fetch_packet(path);
  }
  pumping_ = false;
}

void SendScheduler::charge(Path& path, const Packet& packet) {
  const Time now = parts_.now();
  const QueuePair& pair = *path.pair;
  const Time duration = pair.port(path.plane)
                            .rate()
                            .time_for(packet.wire_bytes + wire::gap(pair.connection.protocol));
  HoldTimes& holds = channel_of(path).holds;
  holds.change(path.held, Hold::Fetch, now);
  holds.on_packet(now, duration);
  if (parts_.traits.transport.runs_on_cores)
    path.core_free_at = transport_.run_on_core(pair.index, now, packet.payload_bytes);
  if (!path.control) return;
  // A turn lost to another connection can be made up, but an idle time cannot.
  const Time due = path.paced_until();
  path.paced_from = std::max(due, now - std::max(due - path.paced_from, path.last_packet_time));
  path.last_packet_time = duration;
  path.control->on_sent(packet.wire_bytes);
}

void SendScheduler::address(Path& path, Packet& packet) const {
  const QueuePair& pair = *path.pair;
  const Connection& connection = pair.connection;
  if (connection.accepts_trims) packet.trim = Trim::Allowed;
  pair.endpoint->prepare(packet);
  connection.address(packet, connection.lane, path.plane);
  if (path.spraying) {
    packet.entropy = static_cast<std::uint16_t>(
        ip::kFirstSourcePort | (connection.entropy + path.spraying->pick(parts_.now())));
  }
  if (!pair.config.is_plain()) return;
  const SendRequest& request = pair.sends.message();
  if (pair.config.datagrams) {
    packet.destination = request.destination;
    packet.queue_pair =
        static_cast<std::uint32_t>(std::exchange(packet.remote_address, pair.config.number));
  } else if (pair.config.segment_bytes != 0) {
    packet.reduction = request.aggregation.reduction;
    packet.result_rank = request.aggregation.result_rank;
  }
}

void SendScheduler::fetch_packet(Path& path) {
  QueuePair& pair = *path.pair;
  PacketPtr packet = make_packet();
  const std::uint64_t sequence = pair.sender.next();
  const Locator place = pair.sends.describe(sequence, *packet);
  address(path, *packet);
  pair.sender.stamp(*packet, path.plane, path.window(), pair.sends.psns_at(sequence));
  if (pair.has_unacked_responses()) parts_.front->number_response(pair, sequence, *packet);
  if (path.share != nullptr) {
    path.count_in_share(pair.sender.board()->bytes_in_flight(path.plane));
    packet->ack_request |= path.others_in_flight() > 0 && is_window_full(path);
  }
  path.awaits_answer = packet->ack_request;
  pair.endpoint->on_send(*packet, path.plane);
  packet->holder = pair.index;
  packet->first_byte = parts_.now();
  charge(path, *packet);
  if ((parts_.traits.signals.probes || pair.paths.size() > 1) && path.control)
    congestion_.probe(pair);
  schedule(pair);
  channel_of(path).staged_bytes += packet->wire_bytes;
  pipe_free_at_ = parts_.now() + period_;

  const std::uint32_t bytes = packet->payload_bytes;
  if (parts_.config.carries_payload && bytes > 0) packet->payload = Payload::allocate(bytes);
  Packet& fetched = *packet;
  fetches_.push({&path, std::move(packet), pair.sends.message_start()});
  parts_.front != nullptr
      ? parts_.front->read(pair, place, fetched)
      : parts_.dma.read(place.address, fetched.payload ? fetched.payload.fill().data() : nullptr,
                        bytes);
}

void SendScheduler::on_read_done(bool succeeded) {
  auto [path, packet, message_start] = fetches_.pop();
  QueuePair* const pair = path->pair;
  read_waits_.add(parts_.now() - packet->first_byte);
  if (!succeeded) pair->unreadable = std::min(pair->unreadable, message_start);
  if (message_start >= pair->unreadable) {
    channel_of(*path).staged_bytes -= packet->wire_bytes;
    ++parts_.counters.unsent;
    fail_if_unreadable(*pair);
  } else {
    packet->last_byte = parts_.now();
    pair->port(path->plane).send(std::move(packet));
  }
  pump();
}

void SendScheduler::on_departure(Path& path, const Departure& departure) {
  QueuePair& pair = *path.pair;
  channel_of(path).staged_bytes -= departure.wire_bytes;
  if (is_unanswered(pair.connection.framing)) {
    pair.sender.on_datagram_sent();
  } else if (departure.ack_request) {
    pair.sender.on_ack_requested(departure.psn);
  }
  pump();
}

}  // namespace weft
