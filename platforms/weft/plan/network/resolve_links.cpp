#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/plan/network/network.h"

namespace weft::plan {
namespace {

/// Returns whether the user set the latency, by either means.
bool resolve_latency(Resolver& resolver) {
  std::vector<topology::Cable>& cables = resolver.scenario.graph.cables;
  scenario::CableLength& length = resolver.settings.cable;
  const bool has_medium = resolver.given("link.medium");
  const bool has_latencies =
      resolver.given("link.latency") ||
      std::any_of(cables.begin(), cables.end(), [](auto& cable) { return cable.latency; });
  const bool by_length = resolver.given("link.length")
                             ? !resolver.prevails("link.latency", "link.length")
                             : has_medium && !has_latencies;
  if (by_length || has_medium) {
    for (topology::Cable& cable : cables) cable.medium = length.medium;
  } else {
    resolver.omit("link.medium");
  }
  if (!by_length) {
    resolver.exclude({"link.length"}, "link.latency", "beside link.latency");
    return resolver.given("link.latency");
  }
  resolver.exclude({"link.latency"}, "link.length", "beside link.length; give one of them");
  resolver.derive("link.length", length.millimetres,
                  scenario::CableLength::typical(length.medium).millimetres);
  resolver.settings.link.latency = length.latency();
  return true;
}

/// A value that the user gives replaces the topology file's; otherwise the file's stands.
template <class Items, class Field>
void settle(Resolver& resolver, std::string_view key, bool given, Items& items, Field field) {
  if (std::none_of(items.begin(), items.end(),
                   [&](auto& item) { return (item.*field).has_value(); })) {
    return;
  }
  if (given) {
    for (auto& item : items) (item.*field).reset();
    resolver.scenario.notes.push_back(fmt::format("{} replaces the topology file's values", key));
  } else {
    resolver.omit(key);
    resolver.scenario.notes.push_back(fmt::format("{} comes from the topology file", key));
  }
}

void announce_fast_links(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  const topology::Graph& graph = scenario.graph;
  Rate at_switch;
  Rate at_nic;
  for (const topology::Cable& cable : graph.cables) {
    for (const topology::End& end : {cable.a, cable.b}) {
      const Rate rate = scenario.rate_of(cable);
      if (scenario.carries_cells(cable)) continue;
      if (end.kind == topology::NodeKind::Switch) {
        at_switch = std::max(at_switch, rate);
      } else if (scenario.settings.workload.job.kind() != scenario::WorkloadKind::Synthetic) {
        at_nic = std::max(at_nic, {rate.bits_per_second * scenario.ports_per_nic(graph.node(end))});
      }
    }
  }
  std::string beyond;
  for (const auto& [chip, used] : {std::pair{&resolver.scenario.switch_preset(), at_switch},
                                   {&resolver.scenario.nic_preset(), at_nic}}) {
    const Rate real = chip->rate();
    if (used <= real) continue;
    beyond += fmt::format("{}{} runs at {}, above its real {}", beyond.empty() ? "" : ", and ",
                          chip->name, format_rate(used), format_rate(real));
  }
  if (!beyond.empty()) resolver.warn("link.rate", beyond + "; this is an extrapolation");
}

void announce_large_switches(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  const scenario::Figure* const capacity = resolver.scenario.switch_preset().find("capacity");
  if (capacity == nullptr || resolver.given("spine.chip")) return;
  for (const topology::Switch& chip : scenario.graph.switches) {
    const Rate total = scenario.rate_of(chip);
    if (total <= parse_rate(capacity->value)) continue;
    return resolver.warn(
        "topology.kind",
        fmt::format("{} switches {} where a real {} has {}; this is an extrapolation", chip.name,
                    format_rate(total), resolver.settings.switch_chip, capacity->value));
  }
}

}  // namespace

Rate default_link_rate(const Resolver& resolver, std::uint32_t ports_per_nic, bool has_switches) {
  const Rate rate{resolver.scenario.nic_preset().rate().bits_per_second / ports_per_nic};
  return has_switches ? std::min(rate, resolver.scenario.switch_preset().rate()) : rate;
}

void resolve_links(Resolver& resolver) {
  topology::Graph& graph = resolver.scenario.graph;
  std::uint32_t ports_per_nic = 1;
  for (const topology::Node& host : graph.hosts)
    ports_per_nic = std::max(ports_per_nic, resolver.scenario.ports_per_nic(host));
  resolver.derive("link.rate", resolver.settings.link.rate,
                  default_link_rate(resolver, ports_per_nic, !graph.switches.empty()));

  settle(resolver, "link.rate", resolver.given("link.rate"), graph.cables, &topology::Cable::rate);
  settle(resolver, "link.latency", resolve_latency(resolver), graph.cables,
         &topology::Cable::latency);
  settle(resolver, "link.loss", resolver.given("link.loss"), graph.cables, &topology::Cable::loss);
  settle(resolver, "switch.latency", resolver.given("switch.latency"), graph.switches,
         &topology::Switch::latency);
  for (topology::Cable& cable : graph.cables) {
    if (!resolver.scenario.carries_cells(cable)) continue;
    const double faster = static_cast<double>(resolver.scenario.rate_of(cable).bits_per_second) *
                          resolver.settings.ethernet.fabric_speedup;
    cable.rate = Rate{static_cast<std::uint64_t>(std::llround(faster / 1e5)) * 100'000};
  }
  override_cables(resolver);
  resolve_switch_config(resolver);
  resolve_media(resolver);
  announce_fast_links(resolver);
  announce_large_switches(resolver);
}

}  // namespace weft::plan
