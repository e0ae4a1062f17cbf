#include "weft/plan/scenario.h"

#include "weft/plan/bill/bill.h"
#include "weft/plan/checks/resolve_detail.h"
#include "weft/plan/resolver.h"

namespace weft::plan {

LaneMask Scenario::data_lanes() const {
  LaneMask lanes = workload.flows.empty() ? lane_bit(data_lane()) : 0;
  for (const workload::Flow& flow : workload.flows) lanes |= lane_bit(flow.lane);
  for (const Tree& tree : trees)
    lanes |= static_cast<LaneMask>(lane_bit(tree.lane()) | lane_bit(0));
  return lanes;
}

Time Scenario::tree_lost_at(const workload::Collective& job) const {
  Time first = kNever;
  for (const workload::Offload& offload : job.offloads) {
    for (const std::uint32_t tree : offload.trees)
      first = std::min(first, faults.tree_lost_at(tree));
  }
  return first;
}

Time Scenario::time_in_host() const {
  return settings.nic.latency + settings.nic.clock.period() +
         settings.host.read_time(settings.nic.mtu);
}

Time Scenario::hop_time(const topology::Cable& cable, const topology::End& far_end) const {
  const Time in_chip =
      far_end.kind == topology::NodeKind::Host
          ? time_in_host()
          : latency_of(graph.switches[far_end.node]) + config_of(far_end.node).clock.period();
  return rate_of(cable).time_for(largest_packet() + wire::gap(protocol())) + latency_of(cable) +
         in_chip;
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

Scenario resolve(const scenario::Document& document, bool runs_programs) {
  Resolver resolver(document);
  resolver.scenario.runs_programs = runs_programs;
  resolve_network(resolver);
  resolve_topology(resolver);
  resolve_links(resolver);
  resolve_spines(resolver);
  resolve_bill(resolver);
  resolve_servers(resolver);
  resolve_faults(resolver);
  resolve_workload(resolver);
  resolve_host(resolver);
  check_amount_of_work(resolver);  // again at the end; but routes can take seconds
  resolve_lossless(resolver);
  resolve_transport(resolver);
  resolve_policies(resolver);
  is_ethernet(resolver.scenario.protocol()) ? resolve_buffers(resolver) : resolve_credits(resolver);
  const Scale scale = scale_of(resolver.scenario);
  resolve_queues(resolver, scale);
  plan_recovery(resolver, scale);
  size_workload(resolver, scale);
  resolve_sizes(resolver, scale);
  resolve_congestion(resolver, scale);
  exclude_other_policies_keys(resolver);
  warn_of_missing_features(resolver);
  check_feasible(resolver);
  warn_of_misconfiguration(resolver);
  engineer_traffic(resolver);
  resolve_detail(resolver);
  return resolver.finish();
}

}  // namespace weft::plan
