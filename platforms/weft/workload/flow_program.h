#pragma once

#include "weft/workload/operation_graph.h"
#include "weft/workload/workload.h"

namespace weft::workload {

/// A workload's flows, indexed once for all hosts.
struct FlowIndex {
  struct Host {
    std::vector<std::uint32_t> timed;  ///< the flows that it sends at set times, earliest first
    std::vector<std::uint32_t> gated;  ///< the flows that it sends on a trigger
    std::vector<std::uint32_t>
        watched;  ///< the flows that signal a trigger when it has received them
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

}  // namespace weft::workload
