#include <fmt/format.h>

#include "weft/congestion/congestion_control.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/resolver.h"
#include "weft/topology/routing/buffer_dependency.h"

/// Set-ups that run, and that an operator would not want.
namespace weft::plan {
namespace {

using topology::End;
using topology::NodeKind;

void check_headroom(Resolver& resolver, NodeKind kind, std::string_view key) {
  const Scenario& scenario = resolver.scenario;
  if (!resolver.given(key)) return;
  std::uint64_t max_needed = 0;
  std::uint64_t short_ports = 0;
  End worst;
  for (const topology::Cable& cable : scenario.graph.cables) {
    for (const End& end : {cable.a, cable.b}) {
      const PortConfig port = scenario.port_config(end);
      const std::uint64_t needed = scenario.headroom_needed(end);
      if (end.kind != kind || port.lossless == 0 || port.headroom >= needed) continue;
      ++short_ports;
      if (needed > max_needed) worst = end;
      max_needed = std::max(max_needed, needed);
    }
  }
  if (short_ports == 0) return;
  resolver.warn(
      key,
      fmt::format(
          "too little headroom on {}: {} is {}, and {} needs {} to be sure of dropping nothing",
          count_of(short_ports, "port"), key, readable_size(scenario.port_config(worst).headroom),
          scenario.graph.port_name(worst), readable_size(max_needed)));
}

void check_marking(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  const MarkingConfig& marking = scenario.settings.switches.marking;
  const CongestionConfig& congestion = scenario.settings.nic.congestion;
  if (scenario.graph.switches.empty() ||
      signals_of(congestion).marks == CongestionSignals::Marks::Ignored)
    return;
  if (!marking.enabled) {
    return resolver.warn(
        "switch.ecn",
        fmt::format("switches never mark, so {} hears of no congestion", congestion.scheme));
  }
  const std::uint64_t threshold = min_pause_threshold(scenario);
  if (marking.least < threshold) return;
  resolver.warn("switch.ecn_min",
                fmt::format("ECN starts after PFC: marks begin at {} (switch.ecn_min), and a busy "
                            "switch pauses a port at {}",
                            readable_size(marking.least), readable_size(threshold)));
}

void check_priorities(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  const scenario::EthernetSettings& settings = scenario.settings.ethernet;
  const LaneMask at_nic = settings.at_nic.lossless;
  const LaneMask at_switch = scenario.graph.switches.empty() ? at_nic : settings.at_switch.lossless;
  if (at_nic != at_switch) {
    const End host{NodeKind::Host, 0, 0};
    resolver.warn("nic.pfc",
                  fmt::format("PFC priorities differ across every host's link, which DCBX would "
                              "catch: {} has {} (nic.pfc) and {} has {} (switch.pfc)",
                              scenario.graph.port_name(host), format_priorities(at_nic),
                              scenario.graph.port_name(scenario.graph.peer(host)),
                              format_priorities(at_switch)));
  }
  const LaneMask exposed = scenario.data_lanes() & ~at_switch;
  if (scenario.protocol() == Protocol::Tcp || exposed == 0 || at_switch == 0) return;
  resolver.warn("switch.pfc",
                fmt::format("data travels on priority {}, but PFC is on {}, so it may be dropped",
                            format_priorities(exposed), format_priorities(at_switch)));
}

void check_buffer_cycle(Resolver& resolver) {
  constexpr std::size_t kMaxNamed = 16;
  const Scenario& scenario = resolver.scenario;
  const std::vector<End> cycle = buffer_cycle(scenario);
  if (cycle.empty()) return;
  std::string ports;
  for (std::size_t index = 0; index < std::min(cycle.size(), kMaxNamed); ++index)
    ports += scenario.graph.port_name(cycle[index]) + " -> ";
  ports += cycle.size() > kMaxNamed ? "..." : scenario.graph.port_name(cycle.front());
  resolver.warn("topology.routes",
                fmt::format("the routes have a cyclic buffer dependency, which can deadlock: {}; "
                            "topology.routes: up-down has none",
                            ports));
}

}  // namespace

std::vector<End> buffer_cycle(const Scenario& scenario) {
  const auto& topology = scenario.settings.topology;
  if (topology.routes == topology::RouteRule::UpDown || topology.kind().is_deadlock_free) return {};
  const LaneMask data = scenario.data_lanes();
  return find_buffer_cycle(scenario.graph, scenario.routes, [&](const topology::Cable& cable) {
    const PortConfig port = scenario.port_config(cable.a);
    return !is_ethernet(scenario.protocol()) || port.credited != 0 || (port.lossless & data) != 0;
  });
}

void warn_of_missing_features(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  const scenario::Settings& settings = scenario.settings;
  if (!is_ethernet(scenario.protocol()) || scenario.graph.switches.empty()) return;
  const std::pair<std::string_view, bool> used[] = {
      {"trimming", settings.switches.trimming.enabled},
      {"link-level retry", settings.link.retry.enabled},
      {"credits", settings.ethernet.has_credits},
      {"CSIG", settings.switches.csig.enabled},
      {"global load balancing", settings.switches.balancing.is_global},
      {"collectives", !scenario.trees.empty()}};
  const scenario::Figure* const features = resolver.switch_preset().find("features");
  std::vector<std::string> missing;
  for (const auto& [feature, is_used] : used) {
    if (is_used && (features == nullptr || features->value.find(feature) == std::string::npos))
      missing.emplace_back(feature);
  }
  if (missing.empty()) return;
  resolver.warn("switch.chip",
                fmt::format("a real {} is not known to have {}; this is an extrapolation",
                            settings.switch_chip, one_of(missing)));
}

void warn_of_misconfiguration(Resolver& resolver) {
  if (is_ethernet(resolver.scenario.protocol())) {
    check_headroom(resolver, NodeKind::Switch, "switch.headroom");
    check_headroom(resolver, NodeKind::Host, "nic.headroom");
    check_priorities(resolver);
  }
  check_marking(resolver);
  check_buffer_cycle(resolver);
}

}  // namespace weft::plan
