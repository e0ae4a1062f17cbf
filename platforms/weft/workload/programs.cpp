#include "weft/workload/programs.h"

#include <map>

#include "weft/workload/collectives/methods.h"

namespace weft::workload {

void add_collectives(OperationGraph& graph, const Workload& workload,
                     const std::vector<Membership>& own) {
  std::map<std::uint32_t, OperationId> last_of_job;
  for (const Membership& member : own) {
    const Collective& coll = workload.collectives[member.group];
    if (!coll.is_listed) continue;
    OperationId& last = last_of_job.try_emplace(coll.job, kNoOperation).first->second;
    const OperationId due = coll.start > 0_ps ? graph.add(Sleep{coll.start}) : kNoOperation;
    for (std::uint64_t call = 0; call < coll.calls; ++call)
      last = graph.add(Join{member.group, member.rank}, {last, call == 0 ? due : kNoOperation});
  }
}

void for_each_traffic(const Workload& workload, const std::function<void(const Traffic&)>& visit) {
  for (std::uint32_t index = 0; index < workload.flows.size(); ++index) {
    const Flow& flow = workload.flows[index];
    const auto bytes = static_cast<double>(flow.bytes);
    visit({flow.source, flow.destination, bytes, Traffic::Source::Flow, index});
  }
  for (std::uint32_t index = 0; index < workload.collectives.size(); ++index) {
    const Collective& coll = workload.collectives[index];
    const Method& method = method_of(coll);
    double pairs = 0;
    method.for_each_pair(coll, [&](std::uint32_t /*from*/, std::uint32_t /*to*/) { ++pairs; });
    const double each = method.bytes_moved(coll) / std::max(pairs, 1.0);
    method.for_each_pair(coll, [&](std::uint32_t from, std::uint32_t to) {
      visit({coll.hosts[from], coll.hosts[to], each * static_cast<double>(coll.calls),
             Traffic::Source::Collective, index});
    });
  }
  for (std::uint32_t index = 0; index < workload.jobs.size(); ++index) {
    const Job& job = workload.jobs[index];
    job.activity->for_each_pair([&](std::uint32_t from, std::uint32_t to, double bytes) {
      visit({job.hosts[from], job.hosts[to], bytes, Traffic::Source::Job, index});
    });
  }
}

double bytes_moved(const Workload& workload) {
  double bytes = 0;
  for (const Flow& flow : workload.flows) bytes += static_cast<double>(flow.bytes);
  for (const Collective& coll : workload.collectives) {
    if (workload.runs(coll.job))
      bytes += method_of(coll).bytes_moved(coll) * static_cast<double>(coll.calls);
  }
  for (std::uint32_t index = 0; index < workload.jobs.size(); ++index) {
    if (workload.runs(index))
      workload.jobs[index].activity->for_each_pair([&](auto, auto, double more) { bytes += more; });
  }
  return bytes;
}

}  // namespace weft::workload
