#include "weft/plan/facts.h"

namespace weft::plan {
namespace {

Time measured_round_trip(const Scenario& scenario) {
  constexpr std::uint32_t kAckBytes = 102;
  const scenario::Settings& settings = scenario.settings;
  const bool stores =
      settings.switches.forwarding == Forwarding::StoreAndForward || settings.link.retry.enabled;
  const auto both_ways = [&](const topology::Cable& cable, const topology::End& end) {
    const bool is_host = end.kind == topology::NodeKind::Host;
    const Time on_wire =
        is_host || stores ? scenario.rate_of(cable).time_for(scenario.largest_packet() + kAckBytes)
                          : 0_ps;
    return 2 * (scenario.latency_of(cable) +
                (is_host ? 0_ps : scenario.latency_of(scenario.graph.switches[end.node]))) +
           scenario.rtl_latency_of(cable) + on_wire;
  };
  return topology::RouteCosts(scenario.graph, scenario.routes, both_ways).longest() +
         scenario.time_in_host();
}

/// Whether a link or a buffer can lose a packet without a trace.
bool may_drop(const Scenario& scenario) {
  const LaneMask data = scenario.data_lanes();
  const bool trims = scenario.settings.switches.trimming.enabled;
  const auto may_overflow = [&](const topology::End& end) {
    const PortConfig port = scenario.port_config(end);
    if (port.lossless != 0 && port.headroom < scenario.headroom_needed(end)) return true;
    // A NIC does not trim, so what its host is too slow for is dropped.
    const bool leaves_a_trace =
        trims && !(end.kind == topology::NodeKind::Host && scenario.has_adapters());
    return !leaves_a_trace && !scenario.carries_cells(scenario.graph.cable_at(end)) &&
           (data & ~(port.lossless | port.credited)) != 0;
  };
  const auto drops = [&](const topology::Cable& cable) {
    return (scenario.loss_of(cable) > 0 && !scenario.settings.link.retry.enabled) ||
           (!scenario.is_lossless() && (may_overflow(cable.a) || may_overflow(cable.b)));
  };
  const bool rtl_drops = !scenario.rtl_senders.empty() && scenario.settings.rtl_link.is_lossy;
  return scenario.faults.loses_packets || rtl_drops ||
         std::ranges::any_of(scenario.graph.cables, drops);
}

/// Whether a chip can give up a packet that it has: a NIC one that came early, link-level retry one
/// that it has replayed too often, or the PFC watchdog a whole queue.
bool may_give_up(const Scenario& scenario) {
  const Traits& traits = scenario.traits;
  const bool moves_flows = traits.routing.keeps_order && !traits.routing.is_stateless;
  const auto loses = [&](const topology::Cable& cable) { return scenario.loss_of(cable) > 0; };
  const Time watchdog = scenario.is_lossless() ? 0_ps : scenario.settings.switches.watchdog;
  return traits.nic.holds_packets || (moves_flows && !traits.nic.tolerates_reordering) ||
         std::ranges::any_of(scenario.graph.cables, loses) ||
         (watchdog > 0_ps &&
          (watchdog < SwitchConfig{}.watchdog || !scenario.buffer_cycle.empty()));
}

}  // namespace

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
      2 * scenario.route_times().longest() + scenario.time_in_host(NicPath::Send);
  if (longest_cable <= local_cable) return scale;
  const auto shortened = [&](const topology::Cable& cable, const topology::End& end) {
    return scenario.hop_time(cable, end) - std::max(scenario.latency_of(cable) - local_cable, 0_ps);
  };
  scale.local_round_trip =
      2 * topology::RouteCosts(scenario.graph, scenario.routes, shortened).longest() +
      scenario.time_in_host(NicPath::Send);
  return scale;
}

FabricFacts facts_of(const Scenario& scenario, const Scale& scale) {
  const scenario::Settings& settings = scenario.settings;
  const SwitchConfig& chip = settings.switches;
  const LaneMask data = scenario.data_lanes();
  FabricFacts facts{scale};
  if (scenario.sends_control()) facts.control_lanes = lane_bit(settings.nic.control_lane) & ~data;
  facts.trims = chip.trimming.enabled;
  facts.keeps_early_packets = scenario.traits.nic.tolerates_reordering;
  facts.may_drop = may_drop(scenario);
  facts.may_lose = facts.may_drop || may_give_up(scenario);
  if (scenario.is_lossless() && !scenario.graph.switches.empty())
    facts.credit_time = scale.fastest.time_for(settings.switch_lane_buffer);
  // Six full queues, one for each hop of three tiers, as in the UEC's htsim.
  const bool is_bounded = chip.queue_limit > 0 && (data & scenario.lossless_lanes()) == 0;
  facts.drain_time = scale.fastest_host.time_for(is_bounded ? 6 * chip.queue_limit : chip.buffer);
  facts.measured_round_trip = [&scenario] { return measured_round_trip(scenario); };
  return facts;
}

}  // namespace weft::plan
