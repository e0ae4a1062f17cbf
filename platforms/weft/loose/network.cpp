#include "weft/loose/network.h"

#include "weft/host/connection_number.h"
#include "weft/nic/context/source_port.h"

namespace weft::loose {
namespace {

using topology::End;
using topology::NodeKind;

void make_full_packet(Packet& packet, const plan::Scenario& scenario) {
  packet.may_reorder = scenario.traits.nic.tolerates_reordering;
  packet.framing = scenario.traits.nic.framing;
  packet.payload_bytes = packet.offset = scenario.settings.nic.mtu;
  packet.wire_bytes = wire::bytes(scenario.protocol(), packet);
}

/// The switches' policy that pins a connection to one path, or nothing if its packets spread.
std::string pinning_policy(const plan::Scenario& scenario) {
  const plan::Traits& traits = scenario.traits;
  if (traits.has_voqs) return {};
  if (traits.routing.is_stateless)
    return traits.routing.reads_hash && traits.nic.sprays ? "" : scenario.settings.switches.routing;
  return traits.nic.tolerates_reordering ? "" : std::string(ordered_routing(scenario.protocol()));
}

}  // namespace

Network::Network(const runtime::RunState& run, Inside inside)
    : run_(run),
      scenario_(run.scenario),
      graph_(scenario_.graph),
      inside_(inside),
      tables_(run),
      no_queues_(scenario_.settings.switches.grading, 0),
      links_(2 * graph_.cables.size()),
      sprayed_before_(links_.size()),
      cards_(graph_.hosts.size() * scenario_.settings.host.nics),
      gpus_(graph_.scale_up.server_of_host.size()) {
  make_full_packet(packet_, scenario_);
  policy_ = pinning_policy(scenario_);
  if (inside == Inside::Faulty && !scenario_.faults.schedules.empty())
    next_change_ = damage_.emplace(scenario_, tables_).next_change();
  if (policy_.empty() && inside != Inside::Unlimited) form_classes();
}

void Network::form_classes() {
  const LinkClasses& spray = spray_.emplace(scenario_, damage_ ? &*damage_ : nullptr);
  classes_.assign(spray.size(), {});
  faulty_cables_.clear();
  if (!damage_) return;
  for (const auto& [cable, schedule] : scenario_.faults.schedules) {
    for (const std::uint32_t link : {2 * cable, 2 * cable + 1})
      faulty_cables_.emplace(spray.class_of(link), cable);
  }
}

void Network::follow_faults(Time now) {
  damage_.value().advance_to(now);
  next_change_ = damage_.value().next_change();
  ++changes_;
  choosers_.clear();
  if (!spray_) return;
  for (std::uint32_t link = 0; link < links_.size(); ++link) {
    if (const std::uint32_t link_class = spray_->class_of(link); link_class != LinkClasses::kNone)
      sprayed_before_[link] += classes_[link_class].busy;
  }
  form_classes();
}

const LinkSchedule::Period* Network::state_of(const End& end) const {
  return damage_ ? damage_->state(link_from(graph_, end) / 2) : nullptr;
}

bool Network::is_reached(const End& from, const End& to) const {
  for (const End& end : {from, to}) {
    if (state_of(end) != nullptr && !state_of(end)->is_up) return false;
  }
  const std::uint32_t leaf = scenario_.routes.attachments[run_.address_of(to)].leaf;
  if (!damage_ || leaf == topology::kNoLeaf) return true;
  const ForwardingTable& table = damage_->table(graph_.peer(from).node);
  return table.own_leaf == leaf || table.group_of_leaf[leaf] != ForwardingTable::kNoGroup;
}

void Network::add_faults(Route& route, const End& from, Route::Cables& path) const {
  const LinkSchedule::Period* const state = state_of(from);
  path.loss += state != nullptr ? state->loss : scenario_.loss_of(graph_.cable_at(from));
  if (state != nullptr) route.cut(damage_.value().cut_at(link_from(graph_, from) / 2), false);
}

Route Network::route(std::uint32_t from, std::uint32_t to, std::uint32_t connection) {
  if (scenario_.share_server(from, to)) return scale_up_route(from, to);
  auto rails = scenario_.rails(from, to);
  if (rails.empty()) throw ConfigError("no path leads to host " + std::to_string(to));
  if (scenario_.settings.nic.multiplane) {
    std::erase_if(rails, [&](const auto& rail) {
      return !is_reached({NodeKind::Host, from, rail.first}, {NodeKind::Host, to, rail.second});
    });
    if (rails.empty()) return {.cut_at = 0_ps};
  }
  const std::uint32_t stripes = scenario_.settings.driver.queue_pairs;
  Route route;
  for (const auto& [local, remote] : rails) {
    for (std::uint32_t stripe = 0; stripe < stripes; ++stripe) {
      add_rail(route, {NodeKind::Host, from, local}, {NodeKind::Host, to, remote},
               connection | stripe, 1 / static_cast<double>(rails.size() * stripes));
    }
  }
  return route;
}

Route Network::scale_up_route(std::uint32_t from, std::uint32_t to) {
  const ScaleUpConfig& link = scenario_.settings.server.link;
  const double picos = 1e12 / link.bytes_a_second();
  Route route{.latency = link.latency, .answer = link.latency, .stays_in_server = true};
  route.add(gpus_[from].out, picos, Place::Source);
  route.add(gpus_[to].in, picos, Place::Destination);
  if (link.mesh_links > 0)
    route.add(mesh_links_[{from, to}], picos * link.mesh_links, Place::Source);
  return route;
}

void Network::add_rail(Route& route, const End& from, const End& to, std::uint32_t connection,
                       double share) {
  const scenario::Settings& settings = scenario_.settings;
  packet_.source = run_.address_of(from);
  packet_.destination = run_.address_of(to);
  packet_.queue_pair =
      connection | (packet_.source < packet_.destination ? connection_number::kUpward : 0);
  packet_.entropy =
      source_port(settings.nic.seed, packet_.source, packet_.destination, packet_.queue_pair);
  const std::uint32_t wire_bytes = packet_.wire_bytes + wire::gap(scenario_.protocol());
  const double wire_share = share * wire_bytes / packet_.payload_bytes;
  const topology::Attachment target = scenario_.routes.attachments[packet_.destination];
  const bool is_stored = settings.switches.forwarding == Forwarding::StoreAndForward;

  add_card(route, from, true, share);
  add_card(route, to, false, share);
  Time there = scenario_.time_in_host() + settings.nic.latency_of(NicPath::Send) +
               settings.host.memory_latency +
               (settings.host.has_pcie() ? settings.host.pcie.latency : 0_ps);
  // An ACK leaves as soon as the data is in memory, without passing the stages that send data.
  Time back =
      there - settings.host.read_time(settings.nic.mtu) - settings.nic.latency_of(NicPath::Send);
  Route::Cables path{scenario_.rate_of(graph_.cable_at(from))};
  for (End exit = from;;) {
    const End& next = graph_.peer(exit);
    const bool is_own = (!spray_ && inside_ != Inside::Unlimited) || exit == from || next == to;
    if (is_own) add_link(route, exit, wire_share);
    if (is_own) add_faults(route, exit, path);
    path.loss += is_own ? 0 : scenario_.loss_of(graph_.cable_at(exit));
    path.latency += scenario_.latency_of(graph_.cable_at(exit));
    there += crossing(exit, wire_bytes, is_stored);
    back += crossing(exit, 0, false);
    if (next.kind == NodeKind::Host) break;
    ++path.switches;
    const std::optional<std::uint16_t> port =
        scenario_.routes.switches[next.node].own_leaf == target.leaf
            ? target.port
            : choose(next.node, target.leaf);
    if (!port) return route.cut(0_ps, false);
    exit = {NodeKind::Switch, next.node, *port};
  }
  route.add(path);
  route.latency = std::max(route.latency, there);
  route.answer = std::max(route.answer, back);

  if (!spray_ || target.leaf == topology::kNoLeaf) return;
  const CellConfig& cells = settings.switches.cells;
  const double inside = scenario_.traits.has_voqs
                            ? share * packet_.wire_bytes / packet_.payload_bytes *
                                  (cells.payload + cells.header) / cells.payload
                            : wire_share;
  for (const LinkClasses::Load& load : spray_->loads(graph_.peer(from).node, target.leaf)) {
    route.add(classes_[load.link_class], inside * load.picos_a_byte, Place::Inside);
    for (auto [each, end] = faulty_cables_.equal_range(load.link_class); each != end; ++each) {
      const LinkSchedule::Period& state = *damage_.value().state(each->second);
      route.cut(damage_.value().cut_at(each->second), true);
      path.loss += (state.loss - scenario_.loss_of(graph_.cables[each->second])) *
                   load.picos_a_byte / picos_a_byte(state.rate);
    }
  }
  route.add(path);
}

void Network::add_card(Route& route, const End& port, bool sends, double share) {
  const scenario::Settings& settings = scenario_.settings;
  const std::uint32_t mtu = settings.nic.mtu;
  Card& card = cards_[std::size_t{port.node} * settings.host.nics +
                      port.port / scenario_.ports_per_nic(graph_.node(port))];
  const Place place = sends ? Place::Source : Place::Destination;
  if (settings.host.has_pcie()) {
    route.add(sends ? card.from_memory : card.to_memory,
              share * picos_a_byte(settings.host.time_for(mtu), mtu), place);
  }
  if (!scenario_.transport().runs_on_cores) return;
  card.cores.resize(settings.nic.stack.cores);
  route.add(card.cores[card.connections++ % card.cores.size()],
            share * picos_a_byte(settings.nic.stack.cost(mtu), mtu), place);
}

void Network::add_link(Route& route, const End& from, double wire_share) {
  const LinkSchedule::Period* const state = state_of(from);
  route.add(links_[link_from(graph_, from)],
            wire_share * picos_a_byte(state != nullptr ? state->rate
                                                       : scenario_.rate_of(graph_.cable_at(from))),
            from.kind == NodeKind::Host                ? Place::Source
            : graph_.peer(from).kind == NodeKind::Host ? Place::Destination
                                                       : Place::Inside);
}

// Sprayed packets take many paths, and the latency of one is used for all.
std::optional<std::uint16_t> Network::choose(std::uint32_t chip, std::uint32_t leaf) {
  const topology::SwitchRoutes& healthy = scenario_.routes.switches[chip];
  const std::uint16_t group =
      (damage_ ? damage_->table(chip).group_of_leaf : healthy.group_of_leaf)[leaf];
  if (group == topology::kNoRoute) return std::nullopt;
  if (policy_.empty())
    return (damage_ ? damage_->table(chip).groups : healthy.groups)[group].front();
  Chooser& chooser = choosers_[chip];
  if (!chooser.policy) {
    chooser.table = damage_ ? damage_->table(chip) : tables_.of(chip, scenario_.routes);
    chooser.policy = routing_policies().make(
        policy_,
        {chooser.table, no_queues_, scenario_.settings.switches, scenario_.protocol(),
         runtime::seed_of_switch(scenario_, chip) / "routing"},
        scenario_.settings.switches.own);
  }
  return chooser.policy->pick(packet_, group);
}

/// Through a cable, and the switch at its far end if there is one.
Time Network::crossing(const End& from, std::uint32_t wire_bytes, bool is_stored) const {
  const topology::Cable& cable = graph_.cable_at(from);
  const End& next = graph_.peer(from);
  if (next.kind == NodeKind::Host) return scenario_.latency_of(cable);
  return scenario_.latency_of(cable) + scenario_.latency_of(graph_.switches[next.node]) +
         (is_stored ? scenario_.rate_of(cable).time_for(wire_bytes) : 0_ps);
}

Time Network::busy(const End& from) const {
  const std::uint32_t link = link_from(graph_, from);
  const std::uint32_t link_class = spray_ ? spray_->class_of(link) : LinkClasses::kNone;
  const Time sprayed = link_class == LinkClasses::kNone ? 0_ps : classes_[link_class].busy;
  return std::max(links_[link].busy, sprayed_before_[link] + sprayed);
}

}  // namespace weft::loose
