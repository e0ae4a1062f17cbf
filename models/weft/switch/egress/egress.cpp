#include "weft/switch/egress/egress.h"

#include "weft/switch/crossbar/crossbar_core.h"
#include "weft/switch/lookup/lookup.h"
#include "weft/switch/resilience/resilience.h"

namespace weft {

Egress::Egress(const sc_core::sc_module_name& name, SwitchParts& chip, const SwitchSite& site,
               PortOwner& owner, Lookup& lookup, Mmu& mmu, Resilience& resilience)
    : sc_module(name),
      chip_(chip),
      read_ahead_(site.fastest_port().time_for(chip.config.read_ahead)),
      starved_(site.ports.size()),
      lookup_(lookup),
      mmu_(mmu),
      resilience_(resilience),
      owner_(owner) {
  const SwitchConfig& config = chip.config;
  const double rate = config.stages[config.stages.slowest_of_egress()].rate;
  pipes_.assign(ceil_div(site.ports.size(), config.ports_per_pipe),
                Pacer(to_ps(config.clock.period()) / rate));
  for (std::size_t port = 0; port < site.ports.size(); ++port)
    pipe_of_port_.push_back(static_cast<std::uint16_t>(port / config.ports_per_pipe));
  if (chip.config.csig.enabled)
    csig_ = std::make_unique<CsigStamper>(chip.config.csig, site.ports.size(), site.locator);
}

void Egress::expect(std::uint16_t port, const Packet& packet) {
  lookup_.grades.add(chip_.calendar.now(), port, packet.wire_bytes);
  mmu_.enqueue(port, packet);
  resilience_.on_enqueue();
}

Time Egress::on_transmit(const LinkPort& link, Packet& packet, bool held_back) {
  const std::uint16_t port = link.index();
  if (packet.opcode == Opcode::Probe)
    stamp_probe(packet, link.rate_at(chip_.calendar.now()).time_for(lookup_.grades.depth(port)));
  lookup_.on_transmit(port, packet);
  resilience_.on_transmit(port, packet.lane);
  mmu_.dequeue(port, packet);
  mmu_.mark_at_egress(packet, port, held_back);
  if (csig_) {
    csig_->on_transmit(chip_.calendar.now(), port, link.rate(), mmu_.queue_bytes(port, packet.lane),
                       packet);
  }
  chip_.tracer.on_transmit(packet, chip_.calendar.now());
  if (chip_.crossbar != nullptr) chip_.crossbar->on_dequeue(port, packet);
  return pace(link, packet);
}

// The port's transmit FIFO hides a short wait. A longer one puts off its next packet.
Time Egress::pace(const LinkPort& link, const Packet& packet) {
  const Time now = chip_.calendar.now();
  const Time read = mmu_.read(link.index(), packet);
  const Time piped = pipes_[pipe_of_port_[link.index()]].add(now, 1) - read_ahead_;
  const Time ready = std::max(read, piped);
  if (ready <= now) return now;
  const Time sent = now + link.rate().time_for(packet.wire_bytes + wire::gap(link.protocol()));
  SwitchTimes::Starved& starved = starved_[link.index()];
  (read >= piped ? starved.reading : starved.in_egress_pipe) += std::max(ready - sent, 0_ps);
  return ready;
}

void Egress::drop_queue(std::uint16_t port, unsigned lane, DropReason reason) {
  PacketQueue queued = chip_.ports[port]->flush(lane);
  if (chip_.crossbar != nullptr) {
    for (const Packet& packet : queued) chip_.crossbar->on_dequeue(port, packet);
    drop(port, chip_.crossbar->flush(port, lane), reason);
  }
  drop(port, std::move(queued), reason);
}

void Egress::drop(std::uint16_t port, PacketQueue packets, DropReason reason) {
  while (!packets.empty()) {
    const PacketPtr packet = packets.pop();
    chip_.tracer.on_drop(*packet);
    mmu_.count_drop(reason);
    mmu_.dequeue(port, *packet);
    owner_.on_departure(*chip_.ports[port], departure_of(*packet));
  }
}

std::uint64_t Egress::packets_sent() const {
  std::uint64_t packets = 0;
  for (const Pacer& pipe : pipes_) packets += pipe.items();
  return packets;
}

void Egress::add_to(SwitchTimes& times) const {
  times.ports = starved_;
  for (const Pacer& pipe : pipes_) {
    times.egress_pipe = std::max(
        times.egress_pipe, static_cast<std::int64_t>(pipe.items()) * chip_.config.clock.period());
  }
}

}  // namespace weft
