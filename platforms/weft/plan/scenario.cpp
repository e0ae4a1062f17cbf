#include "weft/plan/scenario.h"

namespace weft::plan {

std::uint32_t Scenario::largest_packet() const {
  if (!synthetic) return wire::largest_packet(protocol(), settings.nic.mtu);
  return std::ranges::max(synthetic->traffic.sizes, {}, &SyntheticTraffic::Size::wire_bytes)
      .wire_bytes;
}

LaneMask Scenario::workload_lanes() const {
  LaneMask lanes = 0;
  for (const workload::Flow& flow : workload.flows) lanes |= lane_bit(flow.lane);
  for (const workload::Job& job : workload.jobs)
    if (!job.is_elsewhere) lanes |= lane_bit(job.lane);
  return lanes == 0 || runs_programs ? lanes | lane_bit(data_lane()) : lanes;
}

LaneMask Scenario::data_lanes() const {
  LaneMask lanes = workload_lanes();
  for (const Tree& tree : trees)
    lanes |= static_cast<LaneMask>(lane_bit(tree.lane()) | lane_bit(0));
  return lanes;
}

bool Scenario::sends_control() const {
  const CongestionSignals& signals = traits.nic.signals;
  return transport().acks_on_control_lane || settings.driver.clear_to_send || signals.probes ||
         signals.marks == CongestionSignals::Marks::Notified;
}

Time Scenario::tree_lost_at(const workload::Collective& job) const {
  Time first = kNever;
  for (const workload::Offload& offload : job.offloads) {
    for (const std::uint32_t tree : offload.trees)
      first = std::min(first, faults.tree_lost_at(tree));
  }
  return first;
}

Time Scenario::time_in_host(NicPath path) const {
  return settings.nic.latency_of(path) + settings.nic.clock.period() +
         settings.host.read_time(settings.nic.mtu);
}

Time Scenario::hop_time(const topology::Cable& cable, const topology::End& far_end) const {
  const Time in_chip =
      far_end.kind == topology::NodeKind::Host
          ? time_in_host()
          : latency_of(graph.switches[far_end.node]) + config_of(far_end.node).clock.period();
  return rate_of(cable).time_for(largest_packet() + wire::gap(protocol())) + latency_of(cable) +
         rtl_latency_to(far_end) + in_chip;
}

topology::RouteCosts Scenario::route_times() const {
  return {graph, routes, [this](const topology::Cable& cable, const topology::End& end) {
            return hop_time(cable, end);
          }};
}

std::vector<std::pair<std::uint16_t, std::uint16_t>> Scenario::rails(std::uint32_t from,
                                                                     std::uint32_t to) const {
  using topology::NodeKind;
  std::vector<std::pair<std::uint16_t, std::uint16_t>> pairs;
  const std::size_t remote_ports = graph.hosts[to].ports.size();
  std::uint32_t taken = 0;
  for (std::uint16_t local = 0; local < graph.hosts[from].ports.size(); ++local) {
    for (std::size_t shift = 0; shift < remote_ports; ++shift) {
      const auto remote = static_cast<std::uint16_t>((local + shift) % remote_ports);
      if ((taken >> remote & 1) != 0 ||
          !connects(graph, routes, {NodeKind::Host, from, local}, {NodeKind::Host, to, remote})) {
        continue;
      }
      taken |= 1U << remote;
      pairs.emplace_back(local, remote);
      break;
    }
  }
  return pairs;
}

}  // namespace weft::plan
