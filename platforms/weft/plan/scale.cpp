#include "weft/plan/scale.h"

namespace weft::plan {

Scale scale_of(const Scenario& scenario) {
  using topology::NodeKind;
  Scale scale{.packet = scenario.largest_packet()};
  Time local_cable = scenario::CableLength{.millimetres = 500'000}.latency();
  Time longest_cable{0};
  for (const topology::Cable& cable : scenario.graph.cables) {
    const Rate rate = scenario.rate_of(cable);
    scale.slowest = std::min(scale.slowest, rate);
    scale.fastest = std::max(scale.fastest, rate);
    scale.longest_hop = std::max(
        {scale.longest_hop, scenario.hop_time(cable, cable.a), scenario.hop_time(cable, cable.b)});
    longest_cable = std::max(longest_cable, scenario.latency_of(cable));
    if (cable.a.kind == NodeKind::Switch && cable.b.kind == NodeKind::Switch) continue;
    scale.fastest_host = std::max(scale.fastest_host, rate);
    local_cable = std::max(local_cable, scenario.latency_of(cable));
  }
  scale.local_round_trip = scale.round_trip =
      2 * scenario.route_times().longest() + scenario.time_in_host();
  if (longest_cable <= local_cable) return scale;
  const auto shortened = [&](const topology::Cable& cable, const topology::End& end) {
    return scenario.hop_time(cable, end) - std::max(scenario.latency_of(cable) - local_cable, 0_ps);
  };
  scale.local_round_trip =
      2 * topology::RouteCosts(scenario.graph, scenario.routes, shortened).longest() +
      scenario.time_in_host();
  return scale;
}

}  // namespace weft::plan
