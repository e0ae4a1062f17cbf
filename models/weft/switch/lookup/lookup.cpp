#include "weft/switch/lookup/lookup.h"

#include "weft/switch/aggregation/aggregation_node.h"
#include "weft/switch/egress/egress.h"
#include "weft/switch/lookup/detour_routing.h"

namespace weft {

Lookup::Lookup(const sc_core::sc_module_name& name, const SwitchParts& chip, SwitchSite& site,
               Egress& egress)
    : sc_module(name),
      table(std::move(site.table)),
      grades(chip.config.grading, site.ports.size()),
      chip_(chip),
      address_(site.address),
      is_scheduled_(site.is_scheduled),
      feeds_voqs_(site.is_scheduled && table.own_leaf != ForwardingTable::kNoLeaf),
      egress_(egress),
      seed_(site.seed / "routing") {
  if (!table.attachments) throw ConfigError("a switch needs a forwarding table");
}

void Lookup::start_routing(const RemoteQueues* remote) {
  const SwitchConfig& config = chip_.config;
  const Protocol protocol = chip_.ports.empty() ? Protocol{} : chip_.ports[0]->protocol();
  const auto quality = [this] { return measure_quality(); };
  const RoutingContext context{table, grades,          config,  protocol,
                               seed_, &chip_.calendar, quality, remote};
  routing_policies().add_counters(config.routing, chosen_, replaced_counters_);
  routing_ = routing_policies().make(config.routing, context, config.own);
  chosen_ = routing_.get();
  if (routing_->keeps_order()) return;
  if (!table.detour_of_leaf.empty())
    routing_ = std::make_unique<DetourRouting>(std::move(routing_), context);
  if (!is_scheduled_)
    ordered_routing_ = routing_policies().make(ordered_routing(protocol), context);
}

const PortQuality* Lookup::measure_quality() {
  if (!quality_) {
    quality_ =
        std::make_unique<PortQuality>(chip_.calendar, chip_.config.balancing, table, grades,
                                      chip_.port_rates(), std::bind_front(&Egress::emit, &egress_));
  }
  return quality_.get();
}

std::uint16_t Lookup::route(const Packet& packet, const LinkPort& input) {
  if (packet.destination == address_) {
    const bool is_on_tree =
        aggregation_ != nullptr && aggregation_->has_edge(input.index(), packet.queue_pair);
    return is_on_tree ? kAggregationPort : kNoPort;
  }
  if (packet.opcode == Opcode::Quality) return quality_ ? kQualityPort : kNoPort;
  if (packet.destination >= table.attachments->size()) return kNoPort;
  const ForwardingTable::Attachment target = (*table.attachments)[packet.destination];
  if (target.leaf == ForwardingTable::kNoLeaf) return kNoPort;
  if (target.leaf == table.own_leaf) return feeds_voqs_ ? kVoqPort : target.port;

  const std::uint16_t group = table.group_of_leaf[target.leaf];
  if (group == ForwardingTable::kNoGroup) return kNoPort;
  return feeds_voqs_ && !wire::format(input.protocol()).is_cells ? kVoqPort : pick(packet, group);
}

std::uint16_t Lookup::pick(const Packet& packet, std::uint16_t group) {
  if (!packet.may_reorder && ordered_routing_) return ordered_routing_->pick(packet, group);
  grades.catch_up(chip_.calendar.now());
  const std::uint16_t port = routing_->pick(packet, group);
  if (port >= chip_.ports.size())
    throw std::out_of_range("a routing policy picked a port that does not exist");
  return port;
}

void Lookup::add_policy_counters(OwnCounters& sums) const {
  for (const auto& [name, count] : replaced_counters_) sums[name] += count;
  routing_policies().add_counters(chip_.config.routing, chosen_, sums);
}

}  // namespace weft
