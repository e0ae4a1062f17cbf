#include "weft/switch/egress/egress.h"

#include "weft/switch/lookup/lookup.h"
#include "weft/switch/resilience/resilience.h"

namespace weft {

Egress::Egress(const sc_core::sc_module_name& name, const SwitchParts& chip, const SwitchSite& site,
               PortOwner& owner, Lookup& lookup, Mmu& mmu, Resilience& resilience)
    : sc_module(name),
      chip_(chip),
      lookup_(lookup),
      mmu_(mmu),
      resilience_(resilience),
      owner_(owner) {
  if (chip.config.csig.enabled)
    csig_ = std::make_unique<CsigStamper>(chip.config.csig, site.ports.size(), site.locator);
}

void Egress::enqueue(std::uint16_t port, PacketPtr packet) {
  lookup_.grades.add(chip_.calendar.now(), port, packet->wire_bytes);
  mmu_.enqueue(port, *packet);
  resilience_.on_enqueue();
  chip_.ports[port]->send(std::move(packet));
}

void Egress::on_transmit(const LinkPort& link, Packet& packet, bool held_back) {
  const std::uint16_t port = link.index();
  if (packet.opcode == Opcode::Probe)
    stamp_probe(packet, link.rate_at(chip_.calendar.now()).time_for(lookup_.grades.depth(port)));
  lookup_.on_transmit(port, packet);
  resilience_.on_transmit(port, packet.lane);
  mmu_.dequeue(port, packet);
  mmu_.mark_at_egress(packet, port, held_back);
  if (csig_) {
    csig_->on_transmit(chip_.calendar.now(), port, link.rate(),
                       mmu_.pool().queue_bytes(port, packet.lane), packet);
  }
}

void Egress::drop_queue(std::uint16_t port, unsigned lane, DropReason reason) {
  LinkPort& link = *chip_.ports[port];
  for (PacketQueue packets = link.flush(lane); !packets.empty();) {
    const PacketPtr packet = packets.pop();
    mmu_.count_drop(reason);
    mmu_.dequeue(port, *packet);
    owner_.on_departure(link, departure_of(*packet));
  }
}

}  // namespace weft
