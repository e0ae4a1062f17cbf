#include "weft/workload/operation_graph.h"

namespace weft::workload {

OperationId OperationGraph::add(const Operation& operation,
                                std::initializer_list<OperationId> after) {
  if (free_.empty()) {
    free_.push_back(static_cast<OperationId>(nodes_.size()));
    nodes_.emplace_back();
  }
  const OperationId id = free_.back();
  free_.pop_back();
  Node& node = nodes_[id];
  node.operation = operation;
  node.parent = expanding_;
  if (expanding_ != kNoOperation) ++nodes_[expanding_].unfinished_children;
  for (const OperationId earlier : after) {
    if (earlier == kNoOperation) continue;
    nodes_[earlier].successors.push_back(id);
    ++node.waits_for;
  }
  if (node.waits_for == 0) ready_.push(id);
  return id;
}

OperationId OperationGraph::add_detached(const Operation& operation, OperationId after) {
  const OperationId parent = std::exchange(expanding_, kNoOperation);
  const OperationId id = add(operation, {after});
  expanding_ = parent;
  return id;
}

void OperationGraph::watch(OperationId id, Program& program, std::uint64_t note) {
  nodes_[id].watcher = &program;
  nodes_[id].note = note;
}

std::optional<OperationId> OperationGraph::take_ready() {
  if (ready_.empty()) return std::nullopt;
  nodes_[ready_.front()].is_running = true;
  return ready_.pop();
}

void OperationGraph::restart(OperationId id, const Operation& operation) {
  nodes_[id].operation = operation;
  nodes_[id].expansion.reset();
  ready_.push(id);
}

void OperationGraph::finish(OperationId id, Time now) {
  now_ = now;
  Node& node = nodes_[id];
  for (const OperationId later : node.successors) {
    if (--nodes_[later].waits_for == 0) ready_.push(later);
  }
  node.successors.clear();
  node.is_running = false;
  node.expansion.reset();
  free_.push_back(id);
  const OperationId parent = node.parent;
  if (Program* const watcher = std::exchange(node.watcher, nullptr)) {
    expanding_ = parent;
    watcher->resume(*this, node.note);
    expanding_ = kNoOperation;
  }
  if (parent != kNoOperation && --nodes_[parent].unfinished_children == 0) ready_.push(parent);
}

void OperationGraph::expand(OperationId id, std::unique_ptr<Program> program) {
  expanding_ = id;
  program->start(*this);
  expanding_ = kNoOperation;
  nodes_[id].expansion = std::move(program);
  if (nodes_[id].unfinished_children == 0) ready_.push(id);
}

std::vector<OperationId> OperationGraph::running() const {
  std::vector<OperationId> ids;
  for (OperationId id = 0; id < nodes_.size(); ++id) {
    if (nodes_[id].is_running && !is_expanded(id)) ids.push_back(id);
  }
  return ids;
}

}  // namespace weft::workload
