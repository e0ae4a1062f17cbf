#include "weft/cycle/measure/measure.h"
#include "weft/mpi/share.h"
#include "weft/workload/collectives/methods.h"

namespace weft::cycle {
namespace {

using Bytes = std::span<const std::uint8_t>;

/// Of the root's result, or of a reduce-scatter's results end to end.
std::string digest_of(Platform& platform, const workload::Collective& job,
                      const std::vector<Bytes>& memories) {
  const bool is_scattered = job.kind->output == workload::Data::OwnPart;
  std::map<std::uint32_t, std::vector<std::uint8_t>> results;
  for (std::uint32_t rank = 0; rank < job.ranks(); ++rank) {
    if (!platform.hosts[job.hosts[rank]] || (!is_scattered && rank != job.root)) continue;
    const workload::Extent extent = method_of(job).result(job, rank);
    const Bytes own = memories[rank].subspan(extent.address, extent.bytes);
    results[rank].assign(own.begin(), own.end());
  }
  for (auto& part : mpi::gather(platform.team, std::exchange(results, {}))) results.merge(part);
  if (results.size() == 1) return workload::digest(results.begin()->second);
  std::vector<std::uint8_t> whole;
  for (const auto& [rank, bytes] : results) whole.insert(whole.end(), bytes.begin(), bytes.end());
  return workload::digest(whole);
}

}  // namespace

runtime::DataVerdict check_data(Platform& platform, std::uint32_t collective) {
  const workload::Collective& job = platform.run.scenario.workload.collectives[collective];
  const workload::Method& method = method_of(job);
  const workload::Extent memory{job.address, method.footprint(job)};
  std::vector<Bytes> memories;
  memories.reserve(job.ranks());
  for (const std::uint32_t host : job.hosts)
    memories.push_back(platform.hosts[host] ? platform.hosts[host]->data().bytes(memory) : Bytes());

  std::uint64_t wrong = 0;
  std::vector<Bytes> holders;
  method.for_each_expectation(job, [&](const workload::Expectation& expected) {
    holders.clear();
    for (const std::uint32_t rank : expected.holders) {
      if (platform.hosts[job.hosts[rank]]) holders.push_back(memories[rank]);
    }
    if (holders.empty()) return;
    wrong += count_wrong(platform.run.inputs_of(collective), job.reduction, expected.order,
                         expected.extent, holders, expected.input_offset);
  });
  return {mpi::sum(platform.team, wrong), digest_of(platform, job, memories)};
}

}  // namespace weft::cycle
