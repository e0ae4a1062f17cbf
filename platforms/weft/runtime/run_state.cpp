#include "weft/runtime/run_state.h"

namespace weft::runtime {

RunState::RunState(const plan::Scenario& source)
    : scenario(source),
      flow_index(source.workload, source.hosts()),
      memberships(workload::memberships(source.workload.collectives, source.hosts())),
      job_memberships(workload::memberships(source.workload.jobs, source.hosts())),
      collectives(source.workload.collectives.size()),
      jobs(source.workload.jobs.size()),
      route_times(source.route_times()),
      runners(source.hosts()) {
  for (const workload::Flow& flow : source.workload.flows)
    flows.push_back({flow.source, flow.destination, flow.bytes});
}

std::optional<Time> RunState::Calls::time_of(const workload::Collective& coll) const {
  const auto calls = static_cast<std::int64_t>(tally.times.count());
  if (calls == 0) return std::nullopt;
  if (coll.timed_ranks > 0 && tally.times.count() < coll.calls) return std::nullopt;
  if (coll.timed_ranks > 0)
    return Time(static_cast<std::int64_t>(tally.exposed / coll.timed_ranks / coll.messages));
  if (coll.iterations == 1) return tally.times.mean();
  const Time first = tally.first_end - first_join;
  // The CPU enqueues the next call while this one runs.
  const Time period = calls > 1 ? (tally.last_end - tally.first_end) / (calls - 1)
                                : std::max(first - coll.enqueue_time, coll.enqueue_time);
  return period + (first - period) / coll.iterations;
}

bool RunState::hears_control(std::uint32_t host) const {
  const workload::Workload& work = scenario.workload;
  return !work.trigger_ids.empty() ||
         std::ranges::any_of(memberships[host], [&](const workload::Membership& member) {
           return work.collectives[member.group].fallback.has_value();
         });
}

Time RunState::round_trip(topology::End local, Address address) const {
  const topology::Graph& graph = scenario.graph;
  const std::uint32_t planes =
      scenario.settings.nic.multiplane ? scenario.ports_per_nic(graph.hosts[local.node]) : 1;
  Time longest{0};
  for (std::uint32_t plane = 0; plane < planes; ++plane, ++local.port) {
    const std::uint64_t remote = std::uint64_t{address} + plane;
    const bool exists = remote < scenario.routes.first_address.back();
    const topology::End peer = exists ? port_at(static_cast<Address>(remote)) : local;
    const bool is_reached =
        peer.node != local.node && connects(graph, scenario.routes, local, peer);
    longest =
        std::max(longest, is_reached ? route_times.between(local, peer) : route_times.longest());
  }
  return 2 * longest + scenario.time_in_host(NicPath::Send);
}

}  // namespace weft::runtime
