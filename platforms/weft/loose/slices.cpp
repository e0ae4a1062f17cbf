#include "weft/loose/slices.h"

#include <algorithm>
#include <bit>

#include "weft/workload/collectives/slicing.h"

namespace weft::loose {
namespace {

using workload::Collective;

bool works_in_step(const plan::Scenario& scenario, const Collective& job) {
  if (job.custom || job.message_overhead > 0_ps || job.kind->has_root() || job.bytes == 0)
    return false;
  return job.algorithm == workload::kRing ||
         (job.algorithm == workload::kHalvingDoubling && std::has_single_bit(job.ranks()) &&
          scenario.graph.scale_up.server_of_host.empty());
}

Slices merge(const plan::Scenario& scenario, Collective& job) {
  const workload::Slicing slicing(job);
  const std::uint64_t slices = slicing.slices();
  if (slices <= 1) return {};
  const std::uint64_t rounds = ceil_div(slices, job.chunks_in_flight);
  const bool is_in_one_server = std::ranges::all_of(
      job.hosts, [&](std::uint32_t host) { return scenario.share_server(host, job.hosts[0]); });
  if (is_in_one_server) job.channels = 1;  // they all take the same links
  if (slices <= job.channels || job.chunks_in_flight < job.channels) return {};
  const std::uint64_t element = size_of(job.reduction.type);
  job.chunk_bytes =
      ceil_div(job.part(0, slicing.shape.parts).bytes, job.channels * element) * element;
  return {static_cast<double>(slices) / job.channels, static_cast<double>(rounds)};
}

}  // namespace

std::vector<Slices> merge_slices(plan::Scenario& scenario) {
  std::vector<Slices> merged;
  merged.reserve(scenario.workload.collectives.size());
  for (Collective& job : scenario.workload.collectives)
    merged.push_back(works_in_step(scenario, job) ? merge(scenario, job) : Slices{});
  return merged;
}

}  // namespace weft::loose
