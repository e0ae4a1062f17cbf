#include "weft/nic/context/context_table.h"

#include "weft/nic/context/queue_pair.h"
#include "weft/nic/context/source_port.h"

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

}  // namespace

ContextTable::ContextTable(const sc_core::sc_module_name& name, NicParts& parts,
                           AckListener listener)
    : sc_module(name),
      parts_(parts),
      by_connection_(parts.addresses.size()),
      retry_(parts.domain.calendar(), parts.config.retry, parts.config.seed / parts.addresses[0]),
      listener_(std::move(listener)) {}

ContextTable::~ContextTable() = default;

void ContextTable::clear() { pairs_.clear(); }

QueuePair& ContextTable::create(const QueuePairConfig& config, Transport& transport) {
  QueuePair*& entry = by_connection_[config.port][connection_key(config)];
  if (entry != nullptr) throw ConfigError("that connection already has a queue pair");
  const auto index = static_cast<std::uint32_t>(pairs_.size());
  QueuePair& pair = *pairs_.emplace_back(std::make_unique<QueuePair>(
      parts_, config, connection_for(config, transport), index, retry_,
      [this, index](const AckEvent& event) { listener_(*pairs_[index], event); }));
  entry = &pair;
  if (RetryLimits limits = pair.sender.limits(); limits.is_adaptive) {
    while (limits.timeout < 4 * config.round_trip) limits.timeout *= 2;
    pair.sender.set_limits(limits);
  }
  pair.paths.resize(parts_.config.multiplane && !config.is_plain() ? parts_.ports.size() : 1);
  for (unsigned plane = 0; plane < pair.planes(); ++plane) add_path(pair, plane);
  // A scoreboard and a congestion window both need ACKs, for responses too.
  pair.shares_psns = parts_.traits.transport.shares_read_psns && !pair.connection.has_scoreboard &&
                     std::isinf(pair.paths[0].window());
  if (pair.has_unacked_responses()) pair.sender.lift_window();
  start_at(pair, config.first_psn);
  pair.endpoint = transport.open(pair);
  if (index < kPairsKeptWarm) {
    parts_.domain.working_set().add_object(pair);
    parts_.domain.working_set().add_object(*pair.endpoint);
  }
  return pair;
}

Connection ContextTable::connection_for(const QueuePairConfig& config,
                                        const Transport& transport) const {
  using Marks = CongestionSignals::Marks;
  const NicConfig& nic = parts_.config;
  const NicTraits& traits = parts_.traits;
  Connection connection{.local = parts_.addresses[config.port],
                        .peer = config.peer,
                        .number = config.peer_number.value_or(config.number),
                        .lane = config.lane,
                        .framing = Framing::Aggregation,
                        .protocol = traits.transport.protocol,
                        .round_trip = config.round_trip};
  if (config.datagrams || config.is_unreliable) {
    connection.framing = config.datagrams ? Framing::Datagram : Framing::Unreliable;
    connection.entropy =
        static_cast<std::uint16_t>(ip::kFirstSourcePort | config.number % ip::kQueuePairs);
  }
  if (config.is_plain()) return connection;
  connection.ack_lane = traits.transport.acks_on_control_lane
                            ? static_cast<std::uint8_t>(nic.control_lane)
                            : config.lane;
  connection.framing = traits.framing;
  connection.may_reorder = traits.tolerates_reordering;
  if (traits.heeds_marks() || traits.transport.is_always_ecn_capable) connection.ecn = Ecn::Capable;
  connection.entropy = source_port(nic.seed, connection.local, connection.peer, config.number);
  connection.is_selective = connection.has_scoreboard = nic.recovery == Recovery::Selective;
  connection.echoes_marks = traits.signals.marks == Marks::Echoed;
  connection.accepts_trims = traits.transport.accepts_trims;
  connection.answers_each_packet = traits.is_path_aware;
  transport.connect(connection);
  return connection;
}

void ContextTable::add_path(QueuePair& pair, unsigned plane) {
  const NicConfig& nic = parts_.config;
  const Connection& connection = pair.connection;
  Path& path = pair.paths[plane];
  path.pair = &pair;
  path.plane = static_cast<std::uint8_t>(plane);
  if (pair.config.is_plain()) return;
  path.packet_bytes = wire::largest_packet(connection.protocol, pair.mtu());
  if (parts_.traits.transport.shares_congestion && parts_.traits.has_congestion_control &&
      connection.has_scoreboard) {
    auto& share = shares_[{pair.config.port + plane, connection.peer, connection.lane}];
    if (!share) share = std::make_unique<SharedCongestion>();
    path.share = share.get();
    path.control = share->control;
  }
  if (!path.control) {
    path.control =
        congestion_schemes().make(nic.congestion.scheme,
                                  {nic.congestion, pair.port(plane).rate(), connection.round_trip,
                                   path.packet_bytes + wire::gap(connection.protocol)},
                                  nic.congestion.own);
  }
  if (path.share != nullptr) path.share->control = path.control;
  if (!parts_.traits.sprays) return;
  const Seed seed =
      nic.seed / "spraying" / connection.local / connection.peer / pair.config.number / plane;
  path.spraying = spraying_policies().make(nic.uet.spraying, {nic.uet.entropies, seed}, nic.own);
}

void ContextTable::start_at(QueuePair& pair, std::uint32_t psn) {
  pair.sends.start_at(psn);
  pair.sender.start_at(psn);
  const Connection& connection = pair.connection;
  if (connection.has_scoreboard)
    pair.sender.keep_scoreboard(pair.planes(), connection.round_trip, connection.framing);
}

bool ContextTable::contains(const QueuePairConfig& config) const {
  return by_connection_.at(config.port).contains(connection_key(config));
}

bool ContextTable::remove(const QueuePair& pair) {
  auto& pairs = by_connection_[pair.config.port];
  const auto found = pairs.find(connection_key(pair.config));
  if (found == pairs.end() || found->second != &pair) return false;
  pairs.erase(found);
  return true;
}

QueuePair* ContextTable::find(const Packet& packet, std::uint16_t port) {
  if (packet.destination != parts_.addresses[port]) return nullptr;
  const std::uint16_t plane = parts_.config.multiplane ? port : 0;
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
  if (found == pairs.end()) return nullptr;
  // A packet of another transport service is dropped.
  const bool is_unreliable = packet.framing == Framing::Unreliable;
  return is_unreliable == found->second->config.is_unreliable ? found->second : nullptr;
}

void ContextTable::add_counters(NicCounters& counters) const {
  counters.data_packets = retry_.first_transmissions;
  counters.retransmissions += retry_.retransmissions;
  counters.timeouts = retry_.timeouts;
  counters.tail_probes = retry_.tail_probes;
  counters.sequence_naks = retry_.sequence_naks;
  counters.trim_naks = retry_.trim_naks;
  counters.not_ready_naks = retry_.not_ready_naks;
  counters.retries_exceeded = retry_.retries_exceeded;
}

}  // namespace weft
