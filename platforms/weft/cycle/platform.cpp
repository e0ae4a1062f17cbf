#include "weft/cycle/platform.h"

#include "weft/cycle/scale_up_fabric.h"
#include "weft/mpi/share.h"
#include "weft/plan/workload/engine_sites.h"

namespace weft::cycle {
namespace {

using topology::NodeKind;

/// SystemC finds a port in its registry from the newest end, so any other order is quadratic.
template <class Modules>
void destroy_newest_first(Modules& modules) {
  while (!modules.empty()) modules.pop_back();
}

/// The chips that write to the root's files, and those with RTL on a cable between them.
std::vector<topology::End> probed_chips(const plan::Scenario& scenario,
                                        const runtime::RunOptions& options) {
  std::vector<topology::End> chips;
  if (options.tap != nullptr) chips = {options.tap->port, scenario.graph.peer(options.tap->port)};
  for (const topology::End& sender : scenario.rtl_senders)
    chips.insert(chips.end(), {sender, scenario.graph.peer(sender)});
  if (options.recorder != nullptr)
    chips.push_back({NodeKind::Switch, options.recorder->site.switch_index});
  if (options.waves == nullptr) return chips;
  for (const plan::EngineSite& site : engine_sites(scenario)) {
    const std::string& name = scenario.graph.switches[site.switch_index].name;
    if (scenario.settings.engines.kind_at(name) != scenario::EngineKind::Model)
      chips.push_back({NodeKind::Switch, site.switch_index});
  }
  return chips;
}

}  // namespace

Platform::Platform(const sc_core::sc_module_name& name, const plan::Scenario& scenario,
                   const runtime::RunOptions& options)
    : sc_module(name),
      team(*options.team),
      split(partition(scenario.graph, team.size(),
                      mpi::broadcast(team, probed_chips(scenario, options)))),
      run(scenario),
      tables(run),
      engines(scenario, options),
      boundary(team.size() > 1 ? std::make_unique<ProcessBoundary>(run, team, split) : nullptr),
      hosts(scenario.hosts()),
      switches(scenario.graph.switches.size()),
      generators(scenario.hosts()) {
  scenario.synthetic ? build_generators(*scenario.synthetic) : build_hosts();
  build_switches();
  if (!scenario.place_in_server.empty()) build_scale_up_switches();
  for (const topology::Cable& cable : scenario.graph.cables) lay_cable(cable, options);
  prepare_for_faults(*this);
  if (!scenario.settings.sim.lookahead)
    for_each_domain([](Domain& domain) { domain.stay_in_step(); });
}

Platform::~Platform() {
  boundary.reset();
  destroy_newest_first(rtl_links);
  destroy_newest_first(checkers_);
  destroy_newest_first(scale_up_switches);
  destroy_newest_first(switches);
  destroy_newest_first(hosts);
  destroy_newest_first(generators);
}

std::optional<std::pair<Time, std::string>> Platform::failure() const {
  std::optional<std::pair<Time, std::string>> first = engines.failure();
  const auto consider = [&first](const auto& other) {
    if (other && (!first || other < first)) first = other;
  };
  consider(trackers.failure());
  for (const RtlLink& link : rtl_links) consider(link.failure());
  return first;
}

void Platform::build_hosts() {
  const auto find_peer = [this](std::uint32_t host) -> auto& { return hosts[host]->carrier(); };
  for (std::uint32_t index = 0; index < hosts.size(); ++index) {
    if (!is_here({NodeKind::Host, index})) continue;
    hosts[index] =
        std::make_unique<Host>(("host" + std::to_string(index)).c_str(), run, index, find_peer);
    Host& host = *own_hosts.emplace_back(hosts[index].get());
    trackers.attach(host, index);
    run.runners[index] = &host.runner();
    if (boundary && run.hears_control(index)) boundary->add_listener(host);
  }
}

void Platform::build_generators(const plan::SyntheticPlan& plan) {
  std::vector<std::optional<std::uint32_t>> ranks(generators.size());
  for (std::uint32_t rank = 0; rank < plan.hosts.size(); ++rank) ranks[plan.hosts[rank]] = rank;
  for (std::uint32_t index = 0; index < generators.size(); ++index) {
    if (!is_here({NodeKind::Host, index})) continue;
    std::vector<PortConfig> ports(run.scenario.graph.hosts[index].ports.size());
    for (std::uint16_t port = 0; port < ports.size(); ++port)
      ports[port] = run.scenario.port_config({NodeKind::Host, index, port});
    generators[index] = std::make_unique<TrafficGenerator>(
        ("host" + std::to_string(index)).c_str(), plan.traffic, ranks[index], ports, traffic);
    own_generators.push_back(generators[index].get());
  }
}

void Platform::build_switches() {
  const plan::Scenario& scenario = run.scenario;
  std::vector<std::vector<AggregationGroup>> groups = groups_by_switch(run, engines);
  for (std::uint32_t index = 0; index < scenario.graph.switches.size(); ++index) {
    if (!is_here({NodeKind::Switch, index})) continue;
    const topology::Switch& chip = scenario.graph.switches[index];
    SwitchSite site{.table = tables.of(index, scenario.routes),
                    .address = run.address_of({NodeKind::Switch, index}),
                    .seed = runtime::seed_of_switch(scenario, index),
                    .locator = index + 1,
                    .is_scheduled = scenario.traits.has_voqs};
    for (std::uint16_t port = 0; port < chip.ports.size(); ++port)
      site.ports.push_back(scenario.port_config({NodeKind::Switch, index, port}));
    site.groups = std::move(groups[index]);
    SwitchConfig config = scenario.settings.switches.on_chip(scenario.config_of(index));
    config.latency = scenario.latency_of(chip);
    const std::string name = "switch" + std::to_string(index);
    switches[index] = std::make_unique<Switch>(name.c_str(), config, std::move(site));
    own_switches.push_back(switches[index].get());
  }
}

void Platform::build_scale_up_switches() {
  const plan::Scenario& scenario = run.scenario;
  std::map<std::uint32_t, std::vector<std::uint32_t>> servers;
  for (std::uint32_t host = 0; host < hosts.size(); ++host) {
    if (hosts[host]) servers[scenario.graph.scale_up.server_of_host[host]].push_back(host);
  }
  for (const auto& [server, members] : servers) {
    for (std::uint32_t link = 0; link < scenario.settings.server.links; ++link) {
      Switch& chip = *scale_up_switches.emplace_back(make_scale_up_switch(scenario, members, link));
      for (std::size_t port = 0; port < members.size(); ++port)
        connect(hosts[members[port]]->carrier().scale_up_endpoint()->port(link), chip.port(port));
    }
  }
}

void Platform::lay_cable(const topology::Cable& cable, const runtime::RunOptions& options) {
  if (!is_here(cable.a) || !is_here(cable.b)) {
    const topology::End& end = is_here(cable.a) ? cable.a : cable.b;
    if (!is_here(end)) return;
    if (end.kind == NodeKind::Switch) return boundary->cut(end, port(end), *switches[end.node]);
    if (hosts[end.node]) return boundary->cut(end, port(end), *hosts[end.node]);
    return boundary->cut(end, port(end), *generators[end.node]);
  }
  const plan::Scenario& scenario = run.scenario;
  const runtime::Tap* const tap =
      options.tap != nullptr && options.tap->on_frame ? options.tap : nullptr;
  // The checker's count of credits would be wrong wherever RTL drops or copies a frame.
  const bool has_rtl = scenario.sends_through_rtl(cable.a) || scenario.sends_through_rtl(cable.b);
  LinkChecker* checker = nullptr;
  if (scenario.settings.sim.check_links && !has_rtl) {
    const std::string name = "cable" + std::to_string(checkers_.size());
    checker = &checkers_.emplace_back(name.c_str(), scenario.port_config(cable.a));
  }
  for (const auto& [from, to] : {std::pair(cable.a, cable.b), std::pair(cable.b, cable.a)}) {
    LinkInitiatorSocket* sender = &port(from).tx;
    const auto pass_through = [&sender](auto& module) {
      sender->bind(module.in);
      sender = &module.out;
    };
    if (checker != nullptr) pass_through(from == cable.a ? checker->a_to_b : checker->b_to_a);
    const bool is_through_rtl = scenario.sends_through_rtl(from);
    if (tap != nullptr && (tap->port == from || (tap->port == to && !is_through_rtl))) {
      const bool outgoing = tap->port == from;
      pass_through(taps_.emplace_back(outgoing ? "outgoing_tap" : "incoming_tap",
                                      std::bind_front(tap->on_frame, outgoing)));
    }
    if (!is_through_rtl) {
      sender->bind(port(to).rx);
      continue;
    }
    const std::string name = "rtl_link" + std::to_string(rtl_links.size());
    rtl_links.emplace_back(name.c_str(), port(from), port(to),
                           rtl_link_config(scenario, from, options));
    sender->bind(rtl_links.back().in);
  }
}

}  // namespace weft::cycle
