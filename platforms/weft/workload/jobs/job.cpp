#include "weft/workload/jobs/job.h"

#include <cmath>

namespace weft::workload {

double exponential(RandomStream& random) { return -std::log1p(-random.uniform()); }

Time from_seconds(double seconds) { return Time(std::llround(std::min(seconds, 1e6) * 1e12)); }

Time with_noise(const Member& member, RandomStream& random, Time nominal, double scale) {
  const Noise& noise = member.job.noise;
  if (noise.jitter > 0) scale *= 1 + noise.jitter * exponential(random);
  if (!noise.is_straggler.empty() && noise.is_straggler[member.rank]) scale *= noise.slowdown;
  return scale == 1 ? nominal : from_seconds(to_seconds(nominal) * scale);
}

OperationId add_message(OperationGraph& graph, const Job& job, std::uint32_t rank,
                        std::uint64_t bytes, std::uint32_t tag, OperationId after) {
  after = graph.add_overhead(job.message_overhead, after);
  return graph.add(Write{.host = job.hosts[rank],
                         .extent = {kFlowsBase, bytes},
                         .tag = job.first_tag + tag,
                         .stream = job.stream},
                   {after});
}

}  // namespace weft::workload
