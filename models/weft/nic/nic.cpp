#include "weft/nic/nic.h"

#include <bit>

#include "weft/nic/source_port.h"
#include "weft/packet/ip.h"
#include "weft/switch/egress/egress_queues.h"

namespace weft {
namespace {

constexpr Address kAnyPeer = ~Address{0};
constexpr std::uint32_t kPairsKeptWarm = 2;  // a ring's, or a permutation's

std::uint64_t connection_key(Address peer, std::uint32_t number) {
  return std::uint64_t{peer} << 32 | number;
}

std::uint64_t connection_key(const QueuePairConfig& config) {
  return connection_key(config.datagrams ? kAnyPeer : config.peer, config.number);
}

std::uint32_t lanes_of(const std::vector<NicPort>& ports) {
  if (ports.empty()) throw ConfigError("a NIC needs a port");
  std::uint32_t lanes = kMaxLanes;
  for (const NicPort& port : ports) lanes = std::min(lanes, port.port.link.lanes);
  return lanes;
}

}  // namespace

Nic::Nic(const sc_core::sc_module_name& name, Domain& domain, const NicConfig& config,
         const std::vector<NicPort>& ports)
    : sc_module(name),
      domain_(domain),
      config_(config),
      clock_(config.clock),
      lanes_(lanes_of(ports)),
      head_has_turn_(ports.size()),
      by_connection_(ports.size()),
      placement_(placement_policies().make(config.placement, config_, config_.own)),
      signals_(signals_of(config.congestion)),
      cores_(config.protocol == Protocol::Tcp ? std::make_unique<CorePool>(config.stack) : nullptr),
      retry_(domain.calendar(), config.retry, config.seed / ports[0].address),
      signalling_(parts(), ports.size()),
      sender_(parts(), signalling_, ports.size(), lanes_),
      receiver_(parts(), *placement_),
      dma_(
          "dma", domain,
          [this](bool succeeded) {
            front_ != nullptr ? front_->on_dma_done(false, succeeded) : finish_read(succeeded);
          },
          [this](bool succeeded) {
            front_ != nullptr ? front_->on_dma_done(true, succeeded) : finish_write(succeeded);
          }),
      in_cores_(domain.calendar(), Phase::Receive, [this](std::pair<QueuePair*, PacketPtr> done) {
        receiver_.receive(*done.first, std::move(done.second));
      }) {
  if (config.control_lane >= lanes_) throw ConfigError("the control priority does not exist");
  if (config.multiplane && config.recovery != Recovery::Selective) {
    throw ConfigError("a multiplane NIC needs selective retransmission");
  }
  if (is_uet(config.protocol)) {
    if (!std::has_single_bit(config.uet.entropies))
      throw ConfigError("the number of entropies must be a power of two");
    if (config.uet.delivery >= DeliveryMode::Rudi && config.congestion.scheme != "none")
      throw ConfigError("rudi and uud have no congestion control");
  }
  const Intake intake{clock_, clock_.round_up(config.latency), true};
  PortOwner& owner = *this;
  for (const NicPort& port : ports) {
    if (config.multiplane && port.address != ports[0].address + ports_.size()) {
      throw ConfigError("a multiplane NIC's ports need consecutive addresses");
    }
    const auto index = static_cast<std::uint16_t>(ports_.size());
    const std::string port_name = "port" + std::to_string(index);
    ports_.push_back(
        std::make_unique<LinkPort>(port_name.c_str(), domain, owner, index, port.port, intake,
                                   std::make_unique<EgressQueues>(port.port, domain.calendar())));
    addresses_.push_back(port.address);
  }
  domain.working_set().add(&config_, &acceptor_);
}

QueuePair& Nic::create_queue_pair(const QueuePairConfig& config) {
  if (config.port >= nameable_ports() || config.lane >= lanes_ || config.completions == nullptr) {
    throw ConfigError("a queue pair needs a port and a lane that exist, and a completion queue");
  }
  QueuePair*& entry = by_connection_[config.port][connection_key(config)];
  if (entry != nullptr) throw ConfigError("that connection already has a queue pair");

  const auto index = static_cast<std::uint32_t>(pairs_.size());
  pairs_.push_back(
      std::make_unique<QueuePair>(config, connection_for(config),
                                  config.segment_bytes != 0 ? config.segment_bytes : mtu_of(config),
                                  retry_, [this, index](const AckEvent& event) {
                                    if (event.acknowledgement == nullptr &&
                                        (event.timed_out || event.probes_tail || event.lost > 0))
                                      SendEngine::on_silence(*pairs_[index]);
                                    signalling_.on_ack_event(*pairs_[index], event);
                                    sender_.on_sender_change(*pairs_[index]);
                                  }));
  entry = pairs_.back().get();
  entry->index = index;
  if (RetryLimits limits = entry->sender.limits(); limits.is_adaptive) {
    while (limits.timeout < 4 * config.round_trip) limits.timeout *= 2;
    entry->sender.set_limits(limits);
  }
  add_paths(*entry);
  if (index < kPairsKeptWarm) domain_.working_set().add(entry, entry + 1);
  return *entry;
}

Connection Nic::connection_for(const QueuePairConfig& config) const {
  Connection connection{.local = addresses_[config.port],
                        .peer = config.peer,
                        .number = config.peer_number.value_or(config.number),
                        .lane = config.lane,
                        .framing = Framing::Aggregation,
                        .protocol = config_.protocol};
  if (config.datagrams) {
    connection.framing = Framing::Datagram;
    connection.entropy =
        static_cast<std::uint16_t>(ip::kFirstSourcePort | config.number % ip::kQueuePairs);
  }
  if (config.segment_bytes != 0 || config.datagrams) return connection;
  connection.ack_lane = config.lane;
  connection.framing = placement_->framing();
  connection.may_reorder = placement_->tolerates_reordering();
  if (signals_.marks != CongestionSignals::Marks::Ignored) connection.ecn = Ecn::Capable;
  if (is_uet(config_.protocol)) {
    constexpr Framing kByMode[] = {Framing::SelfLocating, Framing::Standard, Framing::Idempotent,
                                   Framing::Datagram};
    connection.framing = kByMode[static_cast<std::size_t>(config_.uet.delivery)];
    connection.may_reorder = config_.uet.delivery != DeliveryMode::Rod;
    connection.ack_lane = static_cast<std::uint8_t>(config_.control_lane);
    connection.ecn = Ecn::Capable;
  }
  connection.entropy = source_port(config_.seed, connection.local, connection.peer, config.number);
  return connection;
}

// Datagrams, and connections to aggregation nodes, are plain: one plane, no scoreboard and no
// congestion control.
void Nic::add_paths(QueuePair& pair) {
  const bool is_plain = pair.config.segment_bytes != 0 || pair.config.datagrams;
  const auto planes = static_cast<unsigned>(config_.multiplane && !is_plain ? ports_.size() : 1);
  pair.paths.resize(planes);
  for (unsigned plane = 0; plane < planes; ++plane) {
    Path& path = pair.paths[plane];
    path.pair = &pair;
    path.plane = static_cast<std::uint8_t>(plane);
    if (!is_plain) equip(path);
  }
  sender_.add(pair);
  if (is_plain) return;
  pair.signals = signals_;
  const Framing framing = pair.connection.framing;
  pair.selective = is_uet(config_.protocol) ? pair.connection.may_reorder
                                            : config_.recovery == Recovery::Selective;
  if ((pair.selective || is_uet(config_.protocol)) && framing != Framing::Datagram) {
    pair.sender.keep_scoreboard(planes, pair.config.round_trip, framing);
  }
}

void Nic::equip(Path& path) {
  const QueuePair& pair = *path.pair;
  const Rate rate = ports_[pair.config.port + path.plane]->rate();
  path.packet_bytes = wire::largest_packet(config_.protocol, mtu_of(pair.config));
  path.control = congestion_schemes().make(config_.congestion.scheme,
                                           {config_.congestion, rate, pair.config.round_trip,
                                            path.packet_bytes + wire::gap(config_.protocol)},
                                           config_.congestion.own);
  if (!is_uet(config_.protocol)) return;
  if (signals_.credits) signalling_.credit()->open(path, rate);
  if (!pair.connection.may_reorder) return;
  const Seed seed = config_.seed / "spraying" / pair.connection.local / pair.config.peer /
                    pair.config.number / path.plane;
  path.spraying =
      spraying_policies().make(config_.uet.spraying, {config_.uet.entropies, seed}, config_.own);
}

bool Nic::post_send(QueuePair& pair, const SendRequest& request) {
  if (request.bytes > kLargestMessage || !carries_data(request.opcode)) {
    throw ConfigError("a send request is a write or a send of at most 2 GiB");
  }
  if (pair.is_stateless() && request.opcode != Opcode::Write)
    throw ConfigError("rudi and uud carry only plain writes");
  if (front_ == nullptr && request.opcode > Opcode::WriteWithImmediate)
    throw ConfigError("reads and atomics need an Adapter");
  if (pair.config.datagrams &&
      (request.opcode != Opcode::Send || request.bytes > mtu_of(pair.config)))
    throw ConfigError("a datagram is a send of one packet");
  if (front_ == nullptr && pair.sends.size() >= config_.queue_depth) return false;
  domain_.catch_up();
  sender_.post(pair, request);
  return true;
}

bool Nic::post_receive(QueuePair& pair, const ReceiveRequest& request) {
  if (front_ == nullptr && pair.receives.size() >= config_.queue_depth) return false;
  if (pair.fault == Syndrome::Ack) {
    pair.receives.post(request);
  } else {
    domain_.catch_up();
    pair.complete({.id = request.id, .is_receive = true, .failure = Failure::Flushed});
  }
  return true;
}

bool Nic::has_connection(const QueuePairConfig& config) const {
  return by_connection_.at(config.port).contains(connection_key(config));
}

void Nic::close(QueuePair& pair) {
  auto& pairs = by_connection_[pair.config.port];
  const auto found = pairs.find(connection_key(pair.config));
  if (found == pairs.end() || found->second != &pair) return;
  pairs.erase(found);
  domain_.catch_up();
  receiver_.stop(pair, Syndrome::InvalidRequest);
  pair.sender.fail(Failure::Flushed);
}

void Nic::start_sending_at(QueuePair& pair, std::uint32_t psn) {
  pair.sends.start_at(psn);
  pair.sender.start_at(psn);
  if (pair.sender.board() != nullptr)
    pair.sender.keep_scoreboard(static_cast<unsigned>(pair.paths.size()), pair.config.round_trip,
                                pair.connection.framing);
}

void Nic::on_arrival(LinkPort& port) {
  if (std::exchange(head_has_turn_[port.index()], 0) == 0) {
    const Time turn = std::max(domain_.now(), receive_free_at_);
    receive_free_at_ = turn + clock_.period();
    if (turn > domain_.now()) {
      head_has_turn_[port.index()] = 1;
      return port.hold_until(turn);
    }
  }
  PacketPtr packet = port.take();
  if (!packet) return;
  port.prefetch_next();
  QueuePair* const pair = packet->damaged ? nullptr : find(*packet, port.index());
  if (pair != nullptr) return dispatch(*pair, std::move(packet));
  port.release(packet->lane, packet->wire_bytes);
  ++(packet->damaged ? counters_.damaged_drops : counters_.invalid);
}

void Nic::dispatch(QueuePair& pair, PacketPtr packet) {
  if (carries_data(packet->opcode)) {
    if (packet->ecn == Ecn::Marked) signalling_.on_marked(pair, pair.plane_of(*packet));
    if (packet->has_credit && signals_.credits)
      signalling_.credit()->on_demand(pair.paths[pair.plane_of(*packet)], *packet);
    if (!cores_) return receiver_.receive(pair, std::move(packet));
    const Time done = cores_->work(pair.index, domain_.now(), packet->payload_bytes);
    return in_cores_.add(done, {&pair, std::move(packet)});
  }
  parts().release(pair, *packet);
  if (packet->opcode == Opcode::Acknowledge) return pair.sender.on_acknowledgement(*packet);
  signalling_.on_signal(pair, *packet);
  sender_.on_sender_change(pair);
}

QueuePair* Nic::find(const Packet& packet, std::uint16_t port) {
  if (packet.destination != addresses_[port]) return nullptr;
  const std::uint16_t plane = config_.multiplane ? port : 0;
  const auto first_port = static_cast<std::uint16_t>(port - plane);
  const std::uint64_t key = connection_key(
      packet.is_datagram_send() ? kAnyPeer : packet.source - plane, packet.queue_pair);
  const auto& pairs = by_connection_[first_port];
  auto found = pairs.find(key);
  const bool opens = carries_data(packet.opcode) || packet.opcode == Opcode::Probe ||
                     packet.opcode == Opcode::CreditRequest;
  if (found == pairs.end() && acceptor_ && opens && packet.framing != Framing::Aggregation) {
    acceptor_(first_port, packet.source - plane, packet.queue_pair);
    found = pairs.find(key);
  }
  return found != pairs.end() ? found->second : nullptr;
}

void Nic::on_departure(LinkPort& port, const Departure& departure) {
  if (departure.holder == Packet::kNoHolder) return;
  QueuePair& pair = *pairs_[departure.holder];
  sender_.on_departure(pair, port.index() - pair.config.port, departure);
}

NicCounters Nic::counters() const {
  NicCounters counters = counters_;
  counters.data_packets = retry_.first_transmissions;
  counters.retransmissions = retry_.retransmissions;
  counters.timeouts = retry_.timeouts;
  counters.tail_probes = retry_.tail_probes;
  counters.sequence_naks = retry_.sequence_naks;
  counters.trim_naks = retry_.trim_naks;
  counters.not_ready_naks = retry_.not_ready_naks;
  counters.retries_exceeded = retry_.retries_exceeded;
  return counters;
}

}  // namespace weft
