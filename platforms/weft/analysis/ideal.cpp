#include <fmt/format.h>

#include <numeric>

#include "weft/analysis/why.h"
#include "weft/core/quantity.h"

namespace weft::analysis {
namespace {

using plan::Scenario;
using topology::End;
using topology::NodeKind;

/// The time through a cable and the switch at its far end, for a packet of no length.
Time flight(const Scenario& scenario, const topology::Cable& cable, const End& far_end) {
  return scenario.latency_of(cable) +
         (far_end.kind == NodeKind::Switch
              ? scenario.latency_of(scenario.graph.switches[far_end.node])
              : 0_ps);
}

class Bounds {
 public:
  explicit Bounds(const runtime::Outcome& outcome)
      : outcome_(outcome), scenario_(outcome.run.scenario) {}

  Ideal find() {
    Time start = kNever;
    Time last_due{0};
    for (const runtime::HostMeasurements& host : outcome_.hosts) {
      start = std::min(start, host.software.first_work);
      last_due = std::max(last_due, host.software.last_due);
    }
    start_ = start == kNever ? 0_ps : start;
    for (std::uint32_t host = 0; host < scenario_.hosts(); ++host) bound_host(host);
    bound_flows();
    raise(last_due, 0_ps, [] { return "the workload's last start time"; });
    return ideal_;
  }

 private:
  template <class Basis>
  void raise(Time time, Time unscheduled, Basis basis) {
    ideal_.unscheduled = std::max(ideal_.unscheduled, unscheduled);
    if (time <= ideal_.time) return;
    ideal_.time = time;
    ideal_.basis = basis();
  }

  const std::string& name_of(std::uint32_t host) const { return scenario_.graph.hosts[host].name; }

  Rate rate_of(std::uint32_t host) const { return scenario_.rate_of(scenario_.graph.hosts[host]); }

  /// The time to the nearest chip, and through that chip if it is a switch.
  Time first_hop(std::uint32_t host) const {
    Time min = kNever;
    for (std::uint16_t port = 0; port < scenario_.graph.hosts[host].ports.size(); ++port) {
      const End end{NodeKind::Host, host, port};
      min = std::min(min,
                     flight(scenario_, scenario_.graph.cable_at(end), scenario_.graph.peer(end)));
    }
    return min;
  }

  void bound_host(std::uint32_t host) {
    const runtime::HostMeasurements& state = outcome_.hosts[host];
    const runtime::SoftwareState& software = state.software;
    const auto move = [&](std::uint64_t sent, std::uint64_t received, Rate rate, Time latency) {
      const std::uint64_t bytes = std::max(sent, received);
      const Time time = rate.time_for(bytes) + latency;
      raise(start_ + time, time, [&] {
        return fmt::format("{} {} {} at {}", name_of(host), sent >= received ? "sends" : "receives",
                           readable_size(bytes), format_rate(rate));
      });
    };
    const std::uint64_t received = state.fabric_bytes;
    if (software.sending > 0_ps && software.scale_up_bytes_sent == 0)
      raise(start_ + shortest_hop(host), shortest_hop(host), [] { return "one hop"; });
    if (software.fabric_bytes_sent + received > 0)
      move(software.fabric_bytes_sent, received, rate_of(host), first_hop(host));
    if (software.scale_up_bytes_sent + state.scale_up_bytes > 0) {
      const ScaleUpConfig& link = scenario_.settings.server.link;
      move(software.scale_up_bytes_sent, state.scale_up_bytes, link.rate, link.latency);
    }
    const Time computing = software.computing;
    if (computing > 0_ps)
      raise(start_ + computing, computing, [&] { return name_of(host) + " computes"; });
  }

  Time shortest_hop(std::uint32_t host) const {
    return scenario_.graph.scale_up.server_of_host.empty()
               ? first_hop(host)
               : std::min(first_hop(host), scenario_.settings.server.link.latency);
  }

  /// For each flow, the time until its sender could know that the last byte has arrived. It is
  /// kNever for a flow within a server.
  std::vector<Time> answer_times(std::vector<std::uint32_t> order) const {
    const std::vector<workload::Flow>& flows = scenario_.workload.flows;
    std::vector<Time> times(flows.size(), kNever);
    if (flows.empty()) return times;
    topology::RouteCosts costs(scenario_.graph, scenario_.routes,
                               [this](const topology::Cable& cable, const End& far_end) {
                                 return flight(scenario_, cable, far_end);
                               });
    const int ways = scenario_.transport().is_reliable ? 2 : 1;
    // Routes are remembered for one destination at a time.
    std::ranges::sort(order, {}, [&](std::uint32_t index) { return flows[index].destination; });
    for (const std::uint32_t index : order) {
      const workload::Flow& flow = flows[index];
      if (scenario_.share_server(flow.source, flow.destination)) continue;
      const auto rails = scenario_.rails(flow.source, flow.destination);
      if (rails.empty()) continue;
      times[index] = ways * costs.between({NodeKind::Host, flow.source, rails[0].first},
                                          {NodeKind::Host, flow.destination, rails[0].second});
    }
    return times;
  }

  // Each host's links carry its flows one after another, none before its start time.
  void bound_flows() {
    struct Queue {
      Time end{0};
      Time work{0};
      Time answer = kNever;
    };
    const std::vector<workload::Flow>& flows = scenario_.workload.flows;
    std::vector<std::uint32_t> order(flows.size());
    std::iota(order.begin(), order.end(), 0);
    const std::vector<Time> answers = answer_times(order);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return flows[index].start; });
    std::vector<Queue> queues(flows.empty() ? 0 : std::size_t{2} * scenario_.hosts());
    for (const std::uint32_t index : order) {
      const workload::Flow& flow = flows[index];
      if (answers[index] == kNever) continue;
      for (const bool sends : {true, false}) {
        const std::uint32_t host = sends ? flow.source : flow.destination;
        const Time own = rate_of(host).time_for(flow.bytes);
        Queue& queue = queues[std::size_t{2} * host + (sends ? 0 : 1)];
        queue = {std::max(queue.end, flow.start) + own, queue.work + own,
                 std::min(queue.answer, answers[index])};
        raise(std::max(queue.end + queue.answer, flow.start + own + answers[index]),
              std::max(queue.work + queue.answer, own + answers[index]), [&] {
                return fmt::format("{} {} its flows at {}, and a round trip", name_of(host),
                                   sends ? "sends" : "receives", format_rate(rate_of(host)));
              });
      }
    }
  }

  const runtime::Outcome& outcome_;
  const Scenario& scenario_;
  Time start_{0};
  Ideal ideal_{.basis = "nothing is sent or computed"};
};

}  // namespace

Ideal find_ideal(const runtime::Outcome& outcome) { return Bounds(outcome).find(); }

}  // namespace weft::analysis
