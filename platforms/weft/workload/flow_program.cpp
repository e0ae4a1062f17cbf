#include <algorithm>

#include "weft/workload/programs.h"

namespace weft::workload {

FlowIndex::FlowIndex(const Workload& workload, std::uint32_t host_count)
    : flows(workload.flows), hosts(host_count), offsets{0}, listeners(workload.trigger_ids.size()) {
  for (std::uint32_t index = 0; index < flows.size(); ++index) {
    const Flow& flow = flows[index];
    offsets.push_back(offsets.back() + flow.bytes);
    (flow.gate ? hosts[flow.source].gated : hosts[flow.initiator()].timed).push_back(index);
    if (flow.gate) listeners[flow.gate->trigger].push_back(flow.source);
    if (flow.signals_when_received) hosts[flow.destination].watched.push_back(index);
  }
  for (Host& host : hosts)
    std::ranges::stable_sort(host.timed, {}, [this](auto index) { return flows[index].start; });
  for (std::vector<std::uint32_t>& waiting : listeners) {
    std::ranges::sort(waiting);
    waiting.erase(std::unique(waiting.begin(), waiting.end()), waiting.end());
  }
}

void FlowProgram::start(OperationGraph& graph) {
  sleep_until_next(graph);
  for (const std::uint32_t index : own_.gated) {
    const Gate gate = index_.flows[index].gate.value();
    graph.watch(graph.add(Await{gate.trigger, gate.signals, index}), *this, index);
  }
  for (const std::uint32_t index : own_.watched) {
    const Flow& flow = index_.flows[index];
    graph.add(Signal{flow.signals_when_received.value()},
              {graph.add(Receive{flow.source, index, flow.bytes})});
  }
}

void FlowProgram::resume(OperationGraph& graph, std::uint64_t note) {
  const auto index = static_cast<std::uint32_t>(note);
  const Flow& flow = index_.flows[index];
  Write write{.host = flow.target(),
              .extent = {kFlowsBase + index_.offsets[index], flow.bytes},
              .lane = flow.lane,
              .flow = index,
              .is_read = flow.is_read};
  if (flow.signals_when_received) write.tag = index;
  const OperationId sent = graph.add(write);
  if (flow.signals_when_sent) graph.add(Signal{*flow.signals_when_sent}, {sent});
  if (!flow.gate) sleep_until_next(graph);
}

void FlowProgram::sleep_until_next(OperationGraph& graph) {
  if (next_timed_ == own_.timed.size()) return;
  const std::uint32_t index = own_.timed[next_timed_++];
  graph.watch(graph.add(Sleep{index_.flows[index].start}), *this, index);
}

}  // namespace weft::workload
