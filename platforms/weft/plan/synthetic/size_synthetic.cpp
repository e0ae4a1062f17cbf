#include <fmt/format.h>

#include <numeric>

#include "weft/core/clock.h"
#include "weft/core/quantity.h"
#include "weft/plan/synthetic/synthetic.h"

namespace weft::plan {
namespace {

using topology::End;
using topology::NodeKind;

void count_sources(const Resolver& resolver, SyntheticPlan& plan) {
  const Scenario& scenario = resolver.scenario;
  SyntheticTraffic& traffic = plan.traffic;
  const topology::Node& first = scenario.graph.hosts[plan.hosts.front()];
  for (const std::uint32_t host : plan.hosts) {
    const topology::Node& node = scenario.graph.hosts[host];
    if (node.ports.empty() || node.ports.size() != first.ports.size()) {
      resolver.fail("workload.kind",
                    fmt::format("synthetic traffic needs hosts with the same ports, and {} has {}; "
                                "workload.hosts can choose some",
                                node.name, count_of(node.ports.size(), "port")));
    }
    traffic.addresses.push_back(scenario.routes.first_address[host]);
    for (const topology::Port& port : node.ports) {
      const Rate rate = scenario.rate_of(scenario.graph.cables[port.cable]);
      const Time packet_time = traffic.packet_time(rate);
      if (traffic.slot > packet_time) {
        resolver.fail("workload.slot",
                      "is longer than a packet, which takes " + format_time(packet_time));
      }
      if (plan.sources++ == 0) plan.packet_time = packet_time;
      plan.bits_per_second += static_cast<double>(rate.bits_per_second);
      plan.packets_per_second += traffic.load / workload::to_seconds(packet_time);
    }
  }
}

/// Calls visit(from, to, weight) with pairs of ranks, destination by destination. A large fabric's
/// uniform traffic is sampled.
template <class Visit>
void for_each_pair(const SyntheticTraffic& traffic, Visit visit) {
  constexpr std::size_t kMaxPairs = 1U << 20;
  const std::size_t ranks = traffic.addresses.size();
  if (!traffic.partners.empty()) {
    std::vector<std::size_t> senders(ranks);
    for (std::size_t from = 0; from < ranks; ++from) senders[traffic.partners[from]] = from;
    for (std::size_t to = 0; to < ranks; ++to) visit(senders[to], to, 1);
    return;
  }
  std::vector weights(ranks, (1 - traffic.hot_share) / static_cast<double>(ranks));
  for (const std::uint32_t rank : traffic.hot_spots)
    weights[rank] += traffic.hot_share / static_cast<double>(traffic.hot_spots.size());
  const std::size_t senders = std::clamp<std::size_t>(kMaxPairs / ranks, 1, ranks);
  RandomStream random({});
  for (std::size_t to = 0; to < ranks; ++to) {
    for (std::size_t from = 0; from < senders && weights[to] > 0; ++from)
      visit(senders == ranks ? from : random.below(ranks), to, weights[to]);
  }
}

bool takes_whole_packets(const Scenario& scenario) {
  return scenario.settings.switches.forwarding == Forwarding::StoreAndForward ||
         scenario.settings.link.retry.enabled;
}

/// The mean time through a cable and the chip at its far end, for a packet that meets no other.
Time unloaded_hop(const Scenario& scenario, const SyntheticTraffic& traffic,
                  const topology::Cable& cable, const End& far_end) {
  const Rate rate = scenario.rate_of(cable);
  const bool waits_for_tail = far_end.kind == NodeKind::Host || takes_whole_packets(scenario);
  const Time flight =
      scenario.latency_of(cable) + (waits_for_tail ? traffic.packet_time(rate) : 0_ps);
  if (far_end.kind == NodeKind::Host) return flight;
  // A switch sends at its clock edges, and a source at phases of that clock which are `step` apart.
  const Clock clock(scenario.config_of(far_end.node).clock);
  const Time step = scenario.graph.peer(far_end).kind == NodeKind::Host
                        ? Time(std::gcd(traffic.slot_at(rate).count(), clock.period().count()))
                        : clock.period();
  return (flight + step - 1_ps) / step * step + (clock.period() - step) / 2 +
         clock.round_up(scenario.latency_of(scenario.graph.switches[far_end.node]));
}

/// Throws InputError if the pattern has a pair that no path joins.
Time unloaded_latency(const Resolver& resolver, const SyntheticPlan& plan) {
  const Scenario& scenario = resolver.scenario;
  const topology::Graph& graph = scenario.graph;
  topology::RouteCosts costs(
      graph, scenario.routes,
      std::bind_front(unloaded_hop, std::cref(scenario), std::cref(plan.traffic)));
  const auto on_wire = [&](const End& end) {
    return plan.traffic.packet_time(scenario.rate_of(graph.cable_at(end)));
  };
  double picos = 0;
  double weights = 0;
  for (std::uint16_t port = 0; port < plan.sources / plan.hosts.size(); ++port) {
    for_each_pair(plan.traffic, [&](std::size_t sender, std::size_t receiver, double weight) {
      const End from{NodeKind::Host, plan.hosts[sender], port};
      const End to{NodeKind::Host, plan.hosts[receiver], port};
      if (from == to && graph.peer(from).kind == NodeKind::Host) {
        resolver.fail("workload.pattern",
                      "some packets go to their own host, which takes a switch; use permutation");
      }
      if (from != to && !connects(graph, scenario.routes, from, to)) {
        resolver.fail("workload.pattern", fmt::format("no path leads from {} to {}",
                                                      graph.port_name(from), graph.port_name(to)));
      }
      // A packet cannot be cut through faster than its source sends it.
      const Time tail = takes_whole_packets(scenario) ? 0_ps : on_wire(from) - on_wire(to);
      picos += weight * to_ps(costs.between(from, to) + std::max(tail, 0_ps));
      weights += weight;
    });
  }
  return Time(std::llround(picos / weights));
}

void plan_fixed_window(Resolver& resolver, SyntheticPlan& plan) {
  resolver.exclude({"workload.tolerance", "workload.max_packets"}, "workload.duration",
                   "beside workload.duration");
  const Time duration = resolver.settings.workload.job.duration;
  if (plan.packets_per_second * workload::to_seconds(duration) > 1e12)
    resolver.fail("workload.duration", "the workload is over the limit of 1e+12 packets");
  if (!plan.warm_up) plan.warm_up = std::max(duration / 3, 2 * resolver.scenario.scale.round_trip);
  plan.first_period = Time(ceil_div(duration.count(), SyntheticPlan::kMinPeriods));
  plan.last_end = *plan.warm_up + duration;
  if (plan.last_end > plan.unloaded) return;
  resolver.fail("workload.duration",
                "ends before a packet can arrive, which takes " + readable_time(plan.unloaded));
}

void plan_open_window(Resolver& resolver, SyntheticPlan& plan) {
  const Scenario& scenario = resolver.scenario;
  scenario::SyntheticSettings& settings = resolver.settings.workload.synthetic;
  plan.tolerance = settings.tolerance;
  // A packet costs about four times as much to simulate if it passes several switches.
  const std::uint64_t cost = scenario.graph.switches.size() > 1 ? 4 : 1;
  resolver.derive("workload.max_packets", settings.max_packets, 20'000'000 / cost);
  const std::uint64_t min_packets = std::min(1'000'000 / cost, settings.max_packets);
  const auto picos_for = [&](std::uint64_t packets) {
    return 1e12 * static_cast<double>(packets) / plan.packets_per_second;
  };
  // The least warm-up then lasts for two round trips, and for several packets or bursts a source.
  const double packet = to_ps(plan.packet_time);
  const double period = std::max({picos_for(min_packets) / SyntheticPlan::kMinPeriods,
                                  to_ps(scenario.scale.round_trip) / 4, 16 * packet,
                                  plan.traffic.burst * packet / plan.traffic.load});
  const double longest = picos_for(settings.max_packets);
  if (std::max(longest, SyntheticPlan::kMinPeriods * period) > to_ps(workload::kLatestStart)) {
    resolver.fail("workload.load",
                  "the run could outlast the limit of 100,000 s of simulated time; lower "
                  "workload.max_packets, or give workload.duration");
  }
  plan.first_period = plan.packet_time * std::llround(std::ceil(period / packet));
  plan.last_end = plan.warm_up.value_or(0_ps) + Time(std::llround(longest));
}

}  // namespace

void size_synthetic(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  if (!scenario.synthetic) return;
  SyntheticPlan& plan = *scenario.synthetic;
  count_sources(resolver, plan);
  plan.unloaded = unloaded_latency(resolver, plan);
  if (resolver.given("workload.warm_up")) {
    plan.warm_up = resolver.settings.workload.synthetic.warm_up;
  } else {
    resolver.omit("workload.warm_up");
  }
  resolver.given("workload.duration") ? plan_fixed_window(resolver, plan)
                                      : plan_open_window(resolver, plan);
  if (!scenario.traits.flow_control.has_credits)
    resolver.set_aside("nic.lane_buffer", "a sink holds no packet");
}

}  // namespace weft::plan
