#include "weft/switch/switch.h"

#include "weft/switch/egress/egress_queues.h"

namespace weft {

Switch::Switch(const sc_core::sc_module_name& name, const SwitchConfig& config, SwitchSite site)
    : Domain(name),
      parts_{.calendar = calendar(), .config = config},
      ingress_("ingress", parts_, site, lookup_, mmu_),
      lookup_("lookup", parts_, site, egress_),
      mmu_("mmu", parts_, site, lookup_.table, resilience_),
      egress_("egress", parts_, site, *this, lookup_, mmu_, resilience_),
      resilience_("resilience", parts_, *this, lookup_, egress_) {
  // The steps below create timers, whose order breaks ties between events.
  for (const PortConfig& port : site.ports) add_port(port);
  if (mmu_.may_drop()) resilience_.start_watchdog();
  lookup_.start_routing();
  if (lookup_.feeds_voqs())
    voq_ = std::make_unique<CellFabric>("voq", parts_, site.ports, lookup_, mmu_, egress_);
  if (!config.has_shared_buffer() && port_count() > 0) {
    crossbar_ = std::make_unique<CrossbarCore>("crossbar", parts_, site, mmu_);
    parts_.crossbar = crossbar_.get();
  }
  if (site.groups.empty()) return;
  aggregation_ = std::make_unique<AggregationNode>("aggregation", *this, config,
                                                   std::move(site.groups), mmu_, egress_);
  lookup_.steer_trees_to(*aggregation_);
}

void Switch::add_port(PortConfig port) {
  const auto index = static_cast<std::uint16_t>(port_count());
  const std::string name = "port" + std::to_string(index);
  PortOwner& owner = *this;
  port.shared = mmu_.shared_buffer(index);
  parts_.ports.push_back(
      std::make_unique<LinkPort>(name.c_str(), *this, owner, index, port, ingress_.intake(),
                                 std::make_unique<EgressQueues>(port, calendar())));
}

void Switch::on_arrival(LinkPort& port) {
  auto [packet, output] = ingress_.take(port, now());
  if (!packet || !mmu_.admit(*packet, port.index(), output)) return;
  if (output < port_count()) {
    parts_.tracer.on_enqueue(*packet, port.index(), output, now());
    egress_.expect(output, *packet);
    crossbar_ ? crossbar_->receive(port.index(), output, std::move(packet))
              : parts_.ports[output]->send(std::move(packet));
  } else if (output == Lookup::kVoqPort) {
    voq_->receive(std::move(packet));
  } else if (output == Lookup::kAggregationPort) {
    aggregation_->receive(std::move(packet));
  } else {
    lookup_.on_quality_report(port.index(), *packet);
    mmu_.consume(std::move(packet));
  }
}

Time Switch::on_transmit(LinkPort& port, Packet& packet, bool held_back) {
  return egress_.on_transmit(port, packet, held_back);
}

void Switch::on_departure(LinkPort& port, const Departure& departure) {
  lookup_.grades.remove(now(), port.index(), departure.wire_bytes);
  if (Mmu::holds(departure)) {
    mmu_.free(departure);
  } else if (departure.holder != Packet::kNoHolder) {
    aggregation_->on_departure(port.index(), departure);
  }
  if (voq_) voq_->on_departure(port.index(), departure);
  if (crossbar_) crossbar_->on_departure(port.index(), departure);
}

}  // namespace weft
