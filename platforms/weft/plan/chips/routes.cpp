#include <fmt/format.h>

#include "weft/plan/checks/checks.h"
#include "weft/plan/chips/chips.h"
#include "weft/topology/routing/routes.h"

namespace weft::plan {
namespace {

void exclude_other_routing(scenario::Keys& keys, Scenario& scenario, const std::string& name,
                           const RoutingTraits& traits) {
  SwitchConfig& config = scenario.settings.switches;
  const auto unless = [&](bool applies, Defaults::List list) {
    if (!applies) keys.exclude(list, "switch.routing", fmt::format("with {} routing", name));
  };
  unless(traits.reads_grades, {"switch.grades", "switch.grade_"});
  unless(traits.reads_quality, {"dlb.interval", "dlb.queue_scale", "dlb.global", "dlb.report_"});
  unless(traits.reads_flow_table, {"dlb.idle_time", "dlb.table"});
  if (!traits.reads_hash) {
    keys.exclude({"switch.hash_queue_pair"}, "switch.routing", "where nothing is hashed");
  } else if (!scenario.format().has_queue_pair) {
    keys.exclude({"switch.hash_queue_pair"}, "fabric", "where headers name no queue pair");
    config.hashes_queue_pair = false;
  }
  config.balancing.is_global &= traits.reads_quality;
  if (!config.balancing.is_global)
    return keys.exclude({"dlb.report_interval"}, "dlb.global", "without dlb.global");
  if (scenario.graph.switches.size() > Payload::kLargest)
    keys.fail("dlb.global", "a report has room for 16,384 switches");
}

/// Returns the traits of the policy that routes the hosts' packets.
RoutingTraits plan_routing(scenario::Keys& keys, Scenario& scenario, bool must_keep_order) {
  SwitchConfig in_use = scenario.settings.switches;
  if (must_keep_order) in_use.routing = ordered_routing(scenario.protocol());
  const RoutingTraits traits = must_keep_order ? routing_traits(in_use) : scenario.traits.routing;
  if (scenario.graph.switches.empty()) {
    for (const char* prefix : {"switch.", "pfc.watchdog", "topology.routes", "dlb.", "cells."})
      keys.set_aside(prefix, "the topology has no switch");
  } else if (scenario.traits.has_voqs && (traits.keeps_order || traits.reads_quality)) {
    keys.fail("switch.routing",
              "a scheduled fabric spreads its cells one by one, as spray and adaptive do, and "
              "measures no port quality");
  } else if (must_keep_order) {
    scenario.notes.push_back(
        fmt::format("the NICs need packets in order, so switches route them by {}",
                    traits.reads_lft ? "the static tables" : "ECMP"));
    for (const char* prefix : {"switch.grade", "dlb."})
      keys.set_aside(prefix, "packets that must stay in order are not routed adaptively");
  }
  exclude_other_routing(keys, scenario, in_use.routing, traits);
  return traits;
}

/// Why no packet can take a detour, or nothing.
std::string obstacle_to_detours(const Scenario& scenario, bool must_keep_order) {
  const scenario::Settings& settings = scenario.settings;
  const RoutingTraits& traits = scenario.traits.routing;
  if (settings.topology.shape.groups < 3) return "there is no third group";
  if (settings.topology.routes == topology::RouteRule::UpDown) return "topology.routes is up-down";
  if (scenario.traits.has_voqs) return "cell switches send every cell by a shortest path";
  if (must_keep_order) return "the NICs need packets in order";
  if (!traits.keeps_order && (traits.reads_grades || traits.reads_quality)) return {};
  return fmt::format("switch.routing is {}, which does not adapt packet by packet",
                     settings.switches.routing);
}

void plan_detours(scenario::Keys& keys, Scenario& scenario, bool must_keep_order) {
  bool& takes_detours = scenario.settings.topology.takes_detours;
  if (!takes_detours) return;
  const std::string obstacle = obstacle_to_detours(scenario, must_keep_order);
  if (obstacle.empty()) return topology::add_detours(scenario.graph, scenario.routes);
  takes_detours = false;
  keys.exclude({"topology.detours"}, "switch.routing", "where " + obstacle);
  scenario.notes.push_back("no packet takes a detour through another group, because " + obstacle);
}

std::vector<topology::End> find_cycle(const Scenario& scenario) {
  const scenario::TopologySettings& shape = scenario.settings.topology;
  if (shape.routes == topology::RouteRule::UpDown || shape.kind().is_deadlock_free) return {};
  const LaneMask data = scenario.data_lanes();
  return find_buffer_cycle(scenario.graph, scenario.routes, [&](const topology::Cable& cable) {
    const PortConfig port = scenario.port_config(cable.a);
    return scenario.is_lossless() || port.credited != 0 || (port.lossless & data) != 0;
  });
}

}  // namespace

void plan_routes(scenario::Keys& keys, Scenario& scenario) {
  using topology::RouteRule;
  const Traits& traits = scenario.traits;
  const bool must_keep_order = !scenario.graph.switches.empty() && !traits.has_voqs &&
                               !traits.routing.keeps_order && !traits.nic.tolerates_reordering;
  const bool linear_tables = plan_routing(keys, scenario, must_keep_order).reads_lft;
  scenario::TopologySettings& shape = scenario.settings.topology;
  // Up/down would leave cables between tops idle, where shortest paths are just as safe.
  const bool joins_tops = shape.kind().is_deadlock_free && !shape.is_one_tree();
  keys.derive("topology.routes", shape.routes,
              scenario.format().has_subnet_manager && !joins_tops ? RouteRule::UpDown
                                                                  : RouteRule::Shortest);
  check_memory(keys, scenario, linear_tables);
  scenario.routes = topology::compute_routes(scenario.graph, linear_tables, shape.routes);
  plan_detours(keys, scenario, must_keep_order);
  scenario.buffer_cycle = find_cycle(scenario);
}

}  // namespace weft::plan
