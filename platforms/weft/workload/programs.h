#pragma once

#include "weft/workload/operation_graph.h"
#include "weft/workload/workload.h"

namespace weft::workload {

/// A workload's flows, indexed once for all hosts.
struct FlowIndex {
  struct Host {
    std::vector<std::uint32_t> timed;    ///< the flows that it sends at set times, earliest first
    std::vector<std::uint32_t> gated;    ///< the flows that it sends on a trigger
    std::vector<std::uint32_t> watched;  ///< the flows whose arrival signals a trigger
  };

  FlowIndex(const Workload& workload, std::uint32_t host_count);

  const std::vector<Flow>& flows;
  std::vector<Host> hosts;
  std::vector<std::uint64_t> offsets;  ///< of each flow from kFlowsBase, and of the end
  std::vector<std::vector<std::uint32_t>> listeners;  ///< the hosts that wait on each trigger
};

/// One host's flows. Each is added when its time or its trigger comes.
class FlowProgram final : public Program {
 public:
  FlowProgram(const FlowIndex& index, std::uint32_t host)
      : index_(index), own_(index.hosts[host]) {}

  void start(OperationGraph& graph) override;
  void resume(OperationGraph& graph, std::uint64_t note) override;

 private:
  void sleep_until_next(OperationGraph& graph);

  const FlowIndex& index_;
  const FlowIndex::Host& own_;
  std::size_t next_timed_ = 0;
};

/// A host's place in one of the workload's collectives, or in one of its jobs.
struct Membership {
  std::uint32_t group = 0;
  std::uint32_t rank = 0;
};

/// By host, in the order of `groups`.
template <class Group>
std::vector<std::vector<Membership>> memberships(const std::vector<Group>& groups,
                                                 std::uint32_t hosts) {
  std::vector<std::vector<Membership>> by_host(hosts);
  for (std::uint32_t index = 0; index < groups.size(); ++index) {
    for (std::uint32_t rank = 0; rank < groups[index].ranks(); ++rank)
      by_host[groups[index].hosts[rank]].push_back({index, rank});
  }
  return by_host;
}

/// Adds a Join for each listed collective. Each waits for its start and for the job's previous one.
void add_collectives(OperationGraph& graph, const Workload& workload,
                     const std::vector<Membership>& own);

/// Some of the workload's traffic from one host to another.
struct Traffic {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double bytes = 0;  ///< over the whole run; for a collective, an equal share of all its bytes

  enum class Source : std::uint8_t { Flow, Collective, Job } source = Source::Flow;
  std::uint32_t index = 0;  ///< of that
};

/// Leaves out what goes to aggregation trees. A pair may come many times.
void for_each_traffic(const Workload& workload, const std::function<void(const Traffic&)>& visit);

/// The payload that the workload moves, or a close estimate.
double bytes_moved(const Workload& workload);

}  // namespace weft::workload
