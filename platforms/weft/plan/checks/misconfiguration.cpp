#include <fmt/format.h>

#include <bit>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/checks/checks.h"
#include "weft/plan/chips/chips.h"

namespace weft::plan {
namespace {

using topology::End;
using topology::NodeKind;

void check_headroom(scenario::Keys& keys, const Scenario& scenario, NodeKind kind,
                    std::string_view key) {
  if (!keys.given(key)) return;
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
  keys.warn(
      key,
      fmt::format(
          "too little headroom on {}: {} is {}, and {} needs {} to be sure of dropping nothing",
          count_of(short_ports, "port"), key, readable_size(scenario.port_config(worst).headroom),
          scenario.graph.port_name(worst), readable_size(max_needed)));
}

/// Says whether what a switch's own files give is enough for the cables.
void check_configured_headroom(scenario::Keys& keys, Scenario& scenario) {
  using enum Scenario::Frames;
  if (scenario.configured_headroom.empty() || keys.given("switch.headroom")) return;
  struct Shortfall {
    std::uint64_t ports = 0;
    std::uint64_t worst = 0;
    std::string text;
  };
  std::map<Scenario::Frames, Shortfall> short_for;
  std::uint64_t ports = 0, most_at_once = 0;
  for (std::uint32_t chip = 0; chip < scenario.graph.switches.size(); ++chip) {
    std::uint64_t at_once = 0;
    for (End end{NodeKind::Switch, chip}; end.port < scenario.graph.node(end).ports.size();
         ++end.port) {
      const PortConfig port = scenario.port_config(end);
      if (port.lossless == 0) continue;
      ports += scenario.configured_headroom[scenario.graph.node(end).ports[end.port].cable] ? 1 : 0;
      at_once += scenario.headroom_needed(end, Full) *
                 std::popcount<LaneMask>(port.lossless & scenario.data_lanes());
      for (const Scenario::Frames sizes : {Any, Full}) {
        const std::uint64_t needed = scenario.headroom_needed(end, sizes);
        if (needed <= port.headroom) continue;
        Shortfall& lack = short_for[sizes];
        ++lack.ports;
        if (needed - port.headroom <= lack.worst) continue;
        lack.worst = needed - port.headroom;
        lack.text = fmt::format("{} has {}, and needs {}", scenario.graph.port_name(end),
                                readable_size(port.headroom), readable_size(needed));
      }
    }
    most_at_once = std::max(most_at_once, at_once);
  }
  const Shortfall &full = short_for[Full], &any = short_for[Any];
  if (full.ports > 0) {
    keys.warn(scenario::kSwitchConfigKey,
              fmt::format("too little headroom for the cables of {}, even with full packets: {}",
                          count_of(full.ports, "port"), full.text));
  } else if (ports > 0) {
    scenario.notes.push_back(
        any.ports == 0 ? "the headroom is enough for every cable, with frames of any size"
                       : fmt::format("the headroom is enough for every cable with full packets, "
                                     "but on {} not with the smallest frames: {}",
                                     count_of(any.ports, "port"), any.text));
  }
  const std::uint64_t pool = scenario.settings.switches.headroom_pool;
  if (pool == 0 || pool >= most_at_once) return;
  keys.warn(
      scenario::kSwitchConfigKey,
      fmt::format("the shared headroom is {}, and all ports of a switch could need {} at once",
                  readable_size(pool), readable_size(most_at_once)));
}

void check_marking(scenario::Keys& keys, const Scenario& scenario) {
  const MarkingConfig& marking = scenario.settings.switches.marking;
  const CongestionConfig& congestion = scenario.settings.nic.congestion;
  if (scenario.graph.switches.empty() ||
      scenario.traits.nic.signals.marks == CongestionSignals::Marks::Ignored)
    return;
  if (!marking.enabled || (marking.lanes & scenario.data_lanes()) == 0) {
    return keys.warn("switch.ecn", fmt::format("switches never mark, so {} hears of no congestion",
                                               congestion.scheme));
  }
  const std::uint64_t threshold = min_pause_threshold(scenario);
  if (marking.least < threshold) return;
  keys.warn("switch.ecn_min",
            fmt::format("ECN starts after PFC: marks begin at {} (switch.ecn_min), and a busy "
                        "switch pauses a port at {}",
                        readable_size(marking.least), readable_size(threshold)));
}

void check_priorities(scenario::Keys& keys, const Scenario& scenario) {
  const scenario::EthernetSettings& settings = scenario.settings.ethernet;
  const LaneMask at_nic = settings.at_nic.lossless;
  const LaneMask at_switch = scenario.graph.switches.empty() ? at_nic : settings.at_switch.lossless;
  if (at_nic != at_switch) {
    const End host{NodeKind::Host, 0, 0};
    keys.warn("nic.pfc",
              fmt::format("PFC priorities differ across every host's link, which DCBX would "
                          "catch: {} has {} (nic.pfc) and {} has {} (switch.pfc)",
                          scenario.graph.port_name(host), format_priorities(at_nic),
                          scenario.graph.port_name(scenario.graph.peer(host)),
                          format_priorities(at_switch)));
  }
  const LaneMask exposed = scenario.data_lanes() & ~at_switch;
  if (scenario.transport().expects_loss || exposed == 0 || at_switch == 0) return;
  keys.warn("switch.pfc",
            fmt::format("data travels on priority {}, but PFC is on {}, so it may be dropped",
                        format_priorities(exposed), format_priorities(at_switch)));
}

void check_buffer_cycle(scenario::Keys& keys, const Scenario& scenario) {
  constexpr std::size_t kMaxNamed = 16;
  const std::vector<End>& cycle = scenario.buffer_cycle;
  if (cycle.empty()) return;
  std::string ports;
  for (std::size_t index = 0; index < std::min(cycle.size(), kMaxNamed); ++index)
    ports += scenario.graph.port_name(cycle[index]) + " -> ";
  ports += cycle.size() > kMaxNamed ? "..." : scenario.graph.port_name(cycle.front());
  keys.warn("topology.routes",
            fmt::format("the routes have a cyclic buffer dependency, which can deadlock: {}; "
                        "topology.routes: up-down has none",
                        ports));
}

void check_features(scenario::Keys& keys, const Scenario& scenario) {
  const scenario::Settings& settings = scenario.settings;
  if (scenario.graph.switches.empty()) return;
  const std::pair<std::string_view, bool> used[] = {
      {"trimming", settings.switches.trimming.enabled},
      {"link-level retry", settings.link.retry.enabled},
      {"credits", settings.ethernet.has_credits},
      {"CSIG", settings.switches.csig.enabled},
      {"global load balancing", settings.switches.balancing.is_global},
      {"collectives", !scenario.trees.empty()}};
  const scenario::Figure* const features = scenario.switch_preset().find("features");
  std::vector<std::string> missing;
  for (const auto& [feature, is_used] : used) {
    if (is_used && (features == nullptr || features->value.find(feature) == std::string::npos))
      missing.emplace_back(feature);
  }
  if (missing.empty()) return;
  keys.warn("switch.chip",
            fmt::format("a real {} is not known to have {}; this is an extrapolation",
                        settings.switch_chip, one_of(missing)));
}

}  // namespace

void warn_of_misconfiguration(scenario::Keys& keys, Scenario& scenario) {
  if (!scenario.is_lossless()) {
    check_features(keys, scenario);
    check_headroom(keys, scenario, NodeKind::Switch, "switch.headroom");
    check_headroom(keys, scenario, NodeKind::Host, "nic.headroom");
    check_configured_headroom(keys, scenario);
    check_priorities(keys, scenario);
  }
  check_marking(keys, scenario);
  check_buffer_cycle(keys, scenario);
}

}  // namespace weft::plan
