#include "weft/traffic/traffic_generator.h"

#include "weft/packet/ip.h"
#include "weft/switch/egress/egress_queues.h"
#include "weft/transport/sequence.h"

namespace weft {
namespace {

// A send has no use for these two fields, so they carry its times to the sink.
constexpr auto kCreated = &Packet::remote_address;
constexpr auto kInjected = &Packet::selective;

}  // namespace

TrafficGenerator::Source::Source(TrafficGenerator& generator, std::uint16_t port,
                                 const PortConfig& config)
    : arrivals(generator.traffic_, config.link.rate, config.seed / "arrivals"),
      random(config.seed / "packets"),
      timer(generator.calendar(), Phase::Software, [&generator, port] { generator.inject(port); }) {
  timer.at(arrivals.next());
}

TrafficGenerator::TrafficGenerator(const sc_core::sc_module_name& name,
                                   const SyntheticTraffic& traffic,
                                   std::optional<std::uint32_t> rank,
                                   const std::vector<PortConfig>& ports, TrafficTally& tally)
    : Domain(name), traffic_(traffic), tally_(tally), rank_(rank.value_or(0)) {
  constexpr Intake kAtLastByte{Clock(Frequency{kPicosPerSecond}), 0_ps, true};
  PortOwner& owner = *this;
  for (const PortConfig& config : ports) {
    const auto index = static_cast<std::uint16_t>(ports_.size());
    ports_.push_back(std::make_unique<LinkPort>(
        ("port" + std::to_string(index)).c_str(), *this, owner, index, config, kAtLastByte,
        std::make_unique<EgressQueues>(config, calendar())));
    if (rank) sources_.emplace_back(*this, index, config);
  }
}

std::uint64_t TrafficGenerator::backlog(Time time) const {
  std::uint64_t packets = 0;
  for (const Source& source : sources_) packets += source.arrivals.backlog(time);
  return packets;
}

void TrafficGenerator::inject(std::uint16_t port) {
  if (is_stopped_) return;
  Source& source = sources_[port];
  const Time created = source.arrivals.next();
  if (created > now()) return source.timer.at(created);
  if (!source.arrivals.is_in_burst() || !traffic_.burst_keeps_destination)
    source.destination = pick_destination(source.random);
  source.arrivals.advance();

  PacketPtr packet = make_packet();
  const SyntheticTraffic::Size& size = pick_size(source.random);
  packet->opcode = Opcode::Send;
  packet->payload_bytes = packet->message_bytes = size.payload_bytes;
  packet->wire_bytes = size.wire_bytes;
  packet->source = traffic_.addresses[rank_] + port;
  packet->destination = traffic_.addresses[source.destination] + port;
  packet->queue_pair = static_cast<std::uint32_t>(source.random.below(traffic_.entropies));
  packet->entropy = static_cast<std::uint16_t>(ip::kFirstSourcePort | packet->queue_pair);
  packet->psn = wire_psn(source.sequence++);
  packet->lane = traffic_.lane;
  packet->trim = traffic_.trim;
  packet->may_reorder = true;
  packet->first_byte = packet->last_byte = created;
  (*packet).*kCreated = created.count();
  ++tally_.counters.sent;
  ports_[port]->send(std::move(packet));
}

std::uint32_t TrafficGenerator::pick_destination(RandomStream& random) const {
  if (!traffic_.partners.empty()) return traffic_.partners[rank_];
  if (traffic_.hot_share > 0 && random.chance(traffic_.hot_share))
    return traffic_.hot_spots[random.below(traffic_.hot_spots.size())];
  return static_cast<std::uint32_t>(random.below(traffic_.addresses.size()));
}

const SyntheticTraffic::Size& TrafficGenerator::pick_size(RandomStream& random) const {
  double draw = random.uniform();
  for (const SyntheticTraffic::Size& size : traffic_.sizes) {
    draw -= size.share;
    if (draw < 0) return size;
  }
  return traffic_.sizes.back();
}

Time TrafficGenerator::on_transmit(LinkPort& /*port*/, Packet& packet, bool /*held_back*/) {
  packet.*kInjected = now().count();
  return 0_ps;
}

void TrafficGenerator::on_arrival(LinkPort& port) {
  const PacketPtr packet = port.take();
  if (!packet) return;
  port.release(packet->lane, packet->wire_bytes);
  last_arrival_ = now();
  TrafficCounters& counters = tally_.counters;
  if (packet->damaged) {
    ++counters.damaged;
  } else if (packet->is_trimmed()) {
    ++counters.trimmed;
  } else {
    ++counters.accepted;
    counters.payload_bytes += packet->payload_bytes;
    counters.wire_bytes += packet->wire_bytes + wire::gap(traffic_.protocol);
    counters.network_picos += now().count() - (*packet).*kInjected;
    tally_.latencies.add(now() - Time((*packet).*kCreated));
  }
}

}  // namespace weft
