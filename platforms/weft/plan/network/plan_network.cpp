#include "weft/plan/faults/faults.h"
#include "weft/plan/network/network.h"

namespace weft::plan {
namespace {

void resolve_window(Resolver& resolver) {
  const auto& sim = resolver.settings.sim;
  if (!resolver.given("sim.measure_until"))
    return resolver.exclude({"sim.measure_"}, "sim.measure_until", "without sim.measure_until");
  if (sim.measure_until <= sim.measure_from)
    resolver.fail("sim.measure_until", "must be after sim.measure_from");
}

void resolve_spines(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  scenario::Settings& settings = resolver.settings;
  const bool differ =
      !scenario.is_lossless() && (resolver.any_given("spine.") || !settings.spine_chip.empty());
  scenario.is_spine.assign(scenario.graph.switches.size(), differ);
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (cable.a.kind == cable.b.kind) continue;
    scenario.is_spine[(cable.a.kind == topology::NodeKind::Switch ? cable.a : cable.b).node] =
        false;
  }
  if (std::count(scenario.is_spine.begin(), scenario.is_spine.end(), true) == 0)
    return resolver.set_aside("spine.", "every switch has hosts");

  SwitchConfig& spines = settings.spines;
  const SwitchConfig& others = settings.switches;
  // As with a topology file, one latency from the user stands for every switch.
  if (resolver.given("switch.latency") && !resolver.given("spine.chip"))
    resolver.derive("spine.latency", spines.latency, others.latency);
  if (!settings.spine_chip.empty())
    resolver.apply(scenario::preset(scenario::PresetKind::Switch, settings.spine_chip), "spine.");
  resolver.derive("spine.chip", settings.spine_chip, settings.switch_chip);
  resolver.derive("spine.clock", spines.clock, others.clock);
  resolver.derive("spine.latency", spines.latency, others.latency);
  resolver.derive("spine.cell", spines.cell, others.cell);
  resolver.derive("spine.buffer", spines.buffer, others.buffer);
  resolver.derive("spine.slices", spines.slices, others.slices);
  for (std::size_t chip = 0; chip < scenario.is_spine.size(); ++chip) {
    if (scenario.is_spine[chip]) scenario.graph.switches[chip].latency = spines.latency;
  }
}

}  // namespace

void plan_network(Resolver& resolver) {
  resolve_window(resolver);
  resolve_topology(resolver);
  resolve_links(resolver);
  resolve_spines(resolver);
  resolve_servers(resolver);
  resolve_faults(resolver);
}

}  // namespace weft::plan
