#include "weft/nic/nic.h"

#include <set>

#include <bit>

#include "weft/nic/context/queue_pair.h"
#include "weft/switch/egress/egress_queues.h"

namespace weft {
namespace {

std::uint32_t lanes_of(const std::vector<NicPort>& ports) {
  if (ports.empty()) throw ConfigError("a NIC needs a port");
  std::uint32_t lanes = kMaxLanes;
  for (const NicPort& port : ports) lanes = std::min(lanes, port.port.link.lanes);
  return lanes;
}

std::vector<Address> addresses_of(const std::vector<NicPort>& ports) {
  std::vector<Address> addresses;
  addresses.reserve(ports.size());
  for (const NicPort& port : ports) addresses.push_back(port.address);
  return addresses;
}

// The packet path never reads a block's sc_module.
template <class... Blocks>
void keep_warm(WorkingSet& state, const Blocks&... blocks) {
  (state.add_object(blocks, sizeof(sc_core::sc_module)), ...);
}

}  // namespace

Nic::Nic(const sc_core::sc_module_name& name, Domain& domain, const NicConfig& config,
         const std::vector<NicPort>& ports)
    : sc_module(name),
      lanes_(lanes_of(ports)),
      parts_{.domain = domain, .dma = dma_, .config = config, .addresses = addresses_of(ports)},
      contexts_("contexts", parts_, std::bind_front(&Nic::on_ack_event, this)),
      congestion_("congestion", parts_),
      transport_(make_transport(parts_.config, traits().signals, domain.calendar(), ports.size())),
      wqe_fetch_("wqe_fetch", parts_, [this](QueuePair& pair) { scheduler_.on_work(pair); }),
      scheduler_("scheduler", parts_, *transport_, congestion_, lanes_),
      cqes_("cqe", parts_),
      placement_("placement", parts_, cqes_, [this](QueuePair& pair) { reorder_.clear(pair); }),
      reorder_("reorder", parts_, placement_),
      dma_(
          "dma", domain,
          [this](bool ok) {
            parts_.front ? parts_.front->on_dma_done(false, ok) : finish_read(ok);
          },
          [this](bool ok) {
            parts_.front ? parts_.front->on_dma_done(true, ok) : finish_write(ok);
          }),
      ingress_("ingress", parts_, {contexts_, *transport_, congestion_, scheduler_, reorder_}) {
  check_config(ports);
  const Clock clock(config.clock);
  const Intake intake{clock, clock.round_up(config.latency_of(NicPath::Receive)), true};
  PortOwner& owner = *this;
  for (const NicPort& port : ports) {
    const auto index = static_cast<std::uint16_t>(port_count());
    const std::string port_name = "port" + std::to_string(index);
    parts_.ports.push_back(
        std::make_unique<LinkPort>(port_name.c_str(), domain, owner, index, port.port, intake,
                                   std::make_unique<EgressQueues>(port.port, domain.calendar())));
  }
  domain.working_set().add_object(parts_);
  keep_warm(domain.working_set(), contexts_, congestion_, scheduler_, cqes_, placement_, reorder_,
            dma_, ingress_);
}

void Nic::check_config(const std::vector<NicPort>& ports) const {
  if (config().control_lane >= lanes_) throw ConfigError("the control priority does not exist");
  if (traits().sprays && !std::has_single_bit(config().uet.entropies))
    throw ConfigError("the number of entropies must be a power of two");
  if (traits().transport.is_stateless && traits().has_congestion_control)
    throw ConfigError("a stateless transport has no congestion control");
  if (!config().multiplane) return;
  if (config().recovery != Recovery::Selective)
    throw ConfigError("a multiplane NIC needs selective retransmission");
  for (std::size_t index = 0; index < ports.size(); ++index) {
    if (ports[index].address != ports[0].address + index)
      throw ConfigError("a multiplane NIC's ports need consecutive addresses");
  }
}

QueuePair& Nic::create_queue_pair(const QueuePairConfig& config) {
  if (config.port >= nameable_ports() || config.lane >= lanes_ || config.completions == nullptr)
    throw ConfigError("a queue pair needs a port and a lane that exist, and a completion queue");
  QueuePair& pair = contexts_.create(config, *transport_);
  scheduler_.add(pair);
  return pair;
}

bool Nic::post_send(QueuePair& pair, const SendRequest& request) {
  if (request.bytes > kLargestMessage || !carries_data(request.opcode))
    throw ConfigError("a send request is a write or a send of at most 2 GiB");
  if (pair.is_stateless() && request.opcode != Opcode::Write)
    throw ConfigError("a stateless transport carries only plain writes");
  if (parts_.front == nullptr && request.opcode > Opcode::WriteWithImmediate)
    throw ConfigError("reads and atomics need an Adapter");
  if (pair.config.datagrams && (request.opcode != Opcode::Send || request.bytes > pair.mtu()))
    throw ConfigError("a datagram is a send of one packet");
  if (parts_.front == nullptr && pair.sends.size() >= config().queue_depth) return false;
  parts_.domain.catch_up();
  wqe_fetch_.ring_doorbell(pair, request);
  return true;
}

bool Nic::post_receive(QueuePair& pair, const ReceiveRequest& request) {
  if (parts_.front == nullptr && pair.receives.size() >= config().queue_depth) return false;
  if (pair.has_failed()) {
    parts_.domain.catch_up();
    pair.complete({.id = request.id, .is_receive = true, .failure = Failure::Flushed});
  } else {
    pair.receives.post(request);
  }
  return true;
}

void Nic::close(QueuePair& pair) {
  if (!contexts_.remove(pair)) return;
  parts_.domain.catch_up();
  placement_.stop(pair, Syndrome::InvalidRequest);
  pair.sender.fail(Failure::Flushed);
}

void Nic::on_departure(LinkPort& port, const Departure& departure) {
  if (departure.holder == Packet::kNoHolder) return;
  QueuePair& pair = *contexts_.pairs()[departure.holder];
  scheduler_.on_departure(pair.paths[port.index() - pair.config.port], departure);
}

void Nic::on_ack_event(QueuePair& pair, const AckEvent& event) {
  const bool came_from_timer = event.timed_out || event.probes_tail || event.lost > 0;
  if (event.acknowledgement == nullptr && came_from_timer) SendScheduler::on_silence(pair);
  congestion_.on_ack_event(pair, event);
  pair.endpoint->on_ack_event(event);
  scheduler_.on_sender_change(pair);
}

NicCounters Nic::counters() const {
  NicCounters counters = parts_.counters;
  contexts_.add_counters(counters);
  return counters;
}

void Nic::add_policy_counters(OwnCounters& sums) const {
  transports().add_counters(config().transport_name(), transport_.get(), sums);
  placement_policies().add_counters(config().placement, &reorder_.policy(), sums);
  std::set<const SharedCongestion*> counted;
  for (const auto& pair : contexts_.pairs()) {
    for (const Path& path : pair->paths) {
      if (path.share == nullptr || counted.insert(path.share).second)
        congestion_schemes().add_counters(config().congestion.scheme, path.control.get(), sums);
      spraying_policies().add_counters(config().uet.spraying, path.spraying.get(), sums);
    }
  }
}

}  // namespace weft
