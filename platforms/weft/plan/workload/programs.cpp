#include "weft/plan/workload/programs.h"

#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/nic/wqe/work_request.h"
#include "weft/plan/workload/workload.h"
#include "weft/workload/collectives/kinds.h"

namespace weft::plan {
namespace {

constexpr std::uint32_t kProgramsJob = ~0U;

workload::Collective group_request(const ProgramGroup& group, std::uint64_t bytes) {
  return {workload::kAllReduce, workload::kSharp, {}, bytes, group.hosts, 0, kProgramsJob};
}

}  // namespace

void make_room_for_programs(Resolver& resolver, const Programs& programs) {
  const std::string_view givers[] = {"workload.kind", "workload.file", scenario::kFlowsKey,
                                     scenario::kCollectivesKey, scenario::kJobsKey};
  resolver.scenario.has_workload =
      !programs.leaves_workload_out &&
      std::ranges::any_of(givers, [&](std::string_view key) { return resolver.given(key); });
  for (const std::vector<std::uint32_t>& hosts : programs.sharp_groups)
    resolver.scenario.program_groups.push_back({hosts});
}

void check_programs_can_run(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  if (scenario.transport().runs_on_cores)
    resolver.fail("fabric", fmt::format("verbs programs need RDMA, which {} does not have",
                                        resolver.settings.nic.transport));
  if (scenario.has_workload &&
      resolver.settings.workload.job.kind() == scenario::WorkloadKind::Synthetic)
    resolver.fail("workload.kind", "synthetic traffic stands in for the NICs that programs need");
  for (const ProgramGroup& group : scenario.program_groups) {
    if (group.hosts.back() < scenario.hosts()) continue;
    throw InputError({"--sharp"},
                     fmt::format("rank {} is in a group, and the scenario has {}",
                                 group.hosts.back(), count_of(scenario.hosts(), "host")));
  }
  resolver.set_aside("sim.measure_", "programs measure for themselves");
  resolver.settings.sim.measure_until = 0_ps;
}

void resolve_programs_alone(Resolver& resolver) {
  for (const char* prefix : {"workload.", "gpu.", "cpu.", "sim.control_latency", "sim.payload"})
    resolver.set_aside(prefix, "programs run with no workload beside them");
  resolver.settings.nic.carries_payload = true;
  resolver.scenario.workload_summary = "programs";
  if (!resolver.scenario.program_groups.empty()) return resolve_algorithms(resolver);
  resolver.set_aside("reduction.", "programs reduce in the switches only with --sharp");
}

std::vector<workload::Collective> program_requests(const Scenario& scenario) {
  std::vector<workload::Collective> requests;
  requests.reserve(scenario.program_groups.size());
  for (const ProgramGroup& group : scenario.program_groups)
    requests.push_back(group_request(group, kLargestMessage));
  return requests;
}

void offload_programs(Scenario& scenario, AggregationManager& manager) {
  for (ProgramGroup& group : scenario.program_groups) {
    workload::Collective small = group_request(group, 0);
    if (const std::string refusal = manager.offload(small); !refusal.empty())
      throw InputError({"--sharp"}, "a group can have no tree: " + refusal);
    group.low_latency = small.offloads.front();
    workload::Collective large = group_request(group, kLargestMessage);
    if (manager.offload(large).empty() && large.offloads.front().streams)
      group.streaming = large.offloads.front();
  }
}

}  // namespace weft::plan
