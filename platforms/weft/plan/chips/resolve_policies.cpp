#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "weft/congestion/congestion_control.h"
#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/nic/placement.h"
#include "weft/plan/resolver.h"
#include "weft/scenario/own_keys.h"
#include "weft/switch/egress/ets.h"
#include "weft/switch/egress/vl_arbitration.h"
#include "weft/switch/routing.h"
#include "weft/topology/routing/detours.h"

namespace weft::plan {
namespace {

constexpr std::string_view kLanes = "link.virtual_lanes";

void resolve_lanes(Resolver& resolver) {
  LinkConfig& link = resolver.settings.link;
  std::uint32_t needed = 1;
  for (const Tree& tree : resolver.scenario.trees) needed = std::max(needed, tree.lane() + 1U);
  for (const workload::Flow& flow : resolver.scenario.workload.flows) {
    needed = std::max<std::uint32_t>(needed, flow.lane + 1);
  }
  const auto in_tables =
      static_cast<std::uint32_t>(std::bit_width(link.arbitration.lanes_served()));
  resolver.derive(kLanes, link.lanes, std::max(needed, in_tables));
  if (link.lanes < needed) {
    resolver.fail(kLanes, fmt::format("the workload needs {}{}", count_of(needed, "lane"),
                                      resolver.scenario.trees.empty()
                                          ? ""
                                          : ": one for the streams, and one for their ACKs"));
  }
  resolver.derive("link.arbitration_low", link.arbitration.low, equal_shares(link.lanes));
  try {
    if (link.arbitration.lanes_served() == 0) throw ConfigError("no lane has a weight");
    const VlArbiter check(link.arbitration, link.lanes);
  } catch (const ConfigError& error) {
    resolver.fail(
        resolver.given("link.arbitration_low") ? "link.arbitration_low" : "link.arbitration_high",
        error.what());
  }
  if (link.lanes == 1) resolver.set_aside("link.arbitration", "there is only one virtual lane");
  if (link.lanes == 1 || link.arbitration.high.empty()) {
    resolver.set_aside("link.high_limit", "no lane has priority over another");
  }
}

void resolve_priorities(Resolver& resolver) {
  scenario::Settings& settings = resolver.settings;
  settings.link.lanes = kPriorities;
  const CongestionSignals signals = signals_of(settings.nic.congestion);
  const bool has_control = is_uet(settings.link.protocol) || settings.driver.clear_to_send ||
                           signals.probes || signals.marks == CongestionSignals::Marks::Notified;
  LaneMask strict = 0;
  if (has_control) {
    resolver.derive("nic.control_priority", settings.nic.control_lane, 6);
    strict = lane_bit(settings.nic.control_lane) & ~resolver.scenario.data_lanes();
  } else {
    resolver.exclude({"nic.control_priority"}, "nic.congestion",
                     "without CNPs, probes or clear-to-send");
  }
  for (const ArbitrationEntry& entry : settings.link.ets.weights)
    strict &= static_cast<LaneMask>(~lane_bit(entry.lane));
  resolver.derive("link.strict_priorities", settings.link.ets.strict, strict);
  try {
    const EtsScheduler check(settings.link.ets);
  } catch (const ConfigError& error) {
    resolver.fail("link.ets_weights", error.what());
  }
}

void exclude_other_routing(Resolver& resolver, const SwitchConfig& in_use) {
  const auto unless = [&](bool applies, std::initializer_list<std::string_view> keys) {
    if (!applies)
      resolver.exclude(keys, "switch.routing", fmt::format("with {} routing", in_use.routing));
  };
  const RoutingTraits traits = routing_traits(in_use);
  unless(traits.reads_grades, {"switch.grades", "switch.grade_"});
  unless(traits.reads_quality, {"dlb.interval", "dlb.queue_scale", "dlb.global", "dlb.report_"});
  unless(traits.reads_flow_table, {"dlb.idle_time", "dlb.table"});
  if (!traits.reads_hash) {
    resolver.exclude({"switch.hash_queue_pair"}, "switch.routing", "where nothing is hashed");
  } else if (resolver.scenario.protocol() >= Protocol::Tcp) {
    resolver.exclude({"switch.hash_queue_pair"}, "fabric", "where headers name no queue pair");
    resolver.settings.switches.hashes_queue_pair = false;
  }
  BalancingConfig& balancing = resolver.settings.switches.balancing;
  balancing.is_global &= traits.reads_quality;
  if (!balancing.is_global)
    return resolver.exclude({"dlb.report_interval"}, "dlb.global", "without dlb.global");
  const std::size_t switches = resolver.scenario.graph.switches.size();
  if (switches > Payload::kLargest)
    resolver.fail("dlb.global", "a report has room for 16,384 switches");
}

/// Returns the switches' configuration, with the policy that routes the hosts' packets.
SwitchConfig resolve_routing(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  const scenario::Settings& settings = resolver.settings;
  SwitchConfig in_use = settings.switches;
  if (scenario.graph.switches.empty()) {
    for (const char* prefix : {"switch.", "pfc.watchdog", "topology.routes", "dlb.", "cells."})
      resolver.set_aside(prefix, "the topology has no switch");
  } else if (settings.ethernet.is_scheduled) {
    if (keeps_order(in_use) || routing_traits(in_use).reads_quality) {
      resolver.fail("switch.routing",
                    "a scheduled fabric spreads its cells one by one, as spray and adaptive do, "
                    "and measures no port quality");
    }
  } else if (!keeps_order(resolver.settings.switches) &&
             !placement_policies()
                  .make(settings.nic.placement, settings.nic, settings.nic.own)
                  ->tolerates_reordering()) {
    in_use.routing = ordered_routing(scenario.protocol());
    scenario.notes.push_back(
        fmt::format("the NICs need packets in order, so switches route them by {}",
                    routing_traits(in_use).reads_lft ? "the static tables" : "ECMP"));
    for (const char* prefix : {"switch.grade", "dlb."})
      resolver.set_aside(prefix, "packets that must stay in order are not routed adaptively");
  }
  exclude_other_routing(resolver, in_use);
  return in_use;
}

/// Why no packet can take a detour, or nothing.
std::string obstacle_to_detours(const scenario::Settings& settings, const std::string& routing) {
  if (settings.topology.shape.groups < 3) return "there is no third group";
  if (settings.topology.routes == topology::RouteRule::UpDown) return "topology.routes is up-down";
  if (settings.ethernet.is_scheduled) return "cell switches send every cell by a shortest path";
  if (routing != settings.switches.routing) return "the NICs need packets in order";
  const RoutingTraits traits = routing_traits(settings.switches);
  if (keeps_order(settings.switches) || !(traits.reads_grades || traits.reads_quality))
    return fmt::format("switch.routing is {}, which does not adapt packet by packet", routing);
  return {};
}

void resolve_detours(Resolver& resolver, const std::string& routing) {
  constexpr std::string_view kKey = "topology.detours";
  Scenario& scenario = resolver.scenario;
  bool& takes_detours = resolver.settings.topology.takes_detours;
  if (!takes_detours) return;
  const std::string obstacle = obstacle_to_detours(resolver.settings, routing);
  if (obstacle.empty()) return topology::add_detours(scenario.graph, scenario.routes);
  takes_detours = false;
  resolver.exclude({kKey}, "switch.routing", "where " + obstacle);
  scenario.notes.push_back("no packet takes a detour through another group, because " + obstacle);
}

void resolve_routes(Resolver& resolver) {
  using topology::RouteRule;
  Scenario& scenario = resolver.scenario;
  const SwitchConfig in_use = resolve_routing(resolver);
  const bool linear_tables = routing_traits(in_use).reads_lft;
  scenario::TopologySettings& shape = resolver.settings.topology;
  // Up/down would leave cables between tops idle, where shortest paths are just as safe.
  const bool joins_tops = shape.kind().is_deadlock_free && !shape.is_one_tree();
  RouteRule& rule = shape.routes;
  resolver.derive(
      "topology.routes", rule,
      is_ethernet(scenario.protocol()) || joins_tops ? RouteRule::Shortest : RouteRule::UpDown);
  check_memory(resolver, linear_tables);
  scenario.routes = topology::compute_routes(scenario.graph, linear_tables, rule);
  resolve_detours(resolver, in_use.routing);
}

}  // namespace

void exclude_other_policies_keys(Resolver& resolver) {
  scenario::for_each_registry(resolver.settings, [&](const auto& registry, OwnSettings& /*own*/,
                                                     const char* key, const std::string& choice) {
    for (const auto& entry : registry.entries()) {
      if (entry.declare && entry.name != choice)
        resolver.exclude({entry.name + "."}, key, fmt::format("unless {} is {}", key, entry.name));
    }
  });
  const scenario::EngineSettings& engines = resolver.settings.engines;
  for (const auto& [name, straps] : engines.straps) {
    if (resolver.scenario.trees.empty() || engines.engine == "model" ||
        engines.design().name != name)
      resolver.exclude({name + "."}, "reduction.engine", "unless that RTL runs");
  }
}

void resolve_policies(Resolver& resolver) {
  is_ethernet(resolver.scenario.protocol()) ? resolve_priorities(resolver)
                                            : resolve_lanes(resolver);
  resolve_routes(resolver);
}

}  // namespace weft::plan
