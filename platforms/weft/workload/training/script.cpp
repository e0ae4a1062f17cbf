#include "weft/workload/training/script.h"

namespace weft::workload {

Axis StageCall::axis() const {
  switch (group) {
    case Group::Tensor:
      return Axis::Tensor;
    case Group::Context:
      return Axis::Context;
    case Group::Experts:
      return Axis::Expert;
    case Group::Pipeline:
      return Axis::Pipeline;
    default:
      return Axis::Data;
  }
}

void ScriptWriter::compute(Cost cost, bool is_at_expert) {
  if (cost.time == 0) return;
  total += cost;
  if (!ends_in_compute() || script_.back().is_at_expert != is_at_expert)
    script_.push_back({.is_at_expert = is_at_expert});
  script_.back().time = from_seconds(to_seconds(script_.back().time) + cost.time);
}

void ScriptWriter::call(const StageCall& shape, Cost beside) {
  if (size_of(shape.group, split_) == 1) return compute(beside);
  total += beside;
  script_.push_back({.call = index_of(shape), .time = from_seconds(beside.time)});
}

void ScriptWriter::overlap(const StageCall& shape) {
  if (!ends_in_compute()) return call(shape);
  script_.back().call = index_of(shape);
}

bool ScriptWriter::ends_in_compute() const {
  return !script_.empty() && script_.back().kind == Instruction::Kind::Work &&
         script_.back().call == Instruction::kNoCall;
}

bool ScriptWriter::issue(const StageCall& shape) {
  if (size_of(shape.group, split_) == 1) return false;
  script_.push_back({Instruction::Kind::Issue, index_of(shape)});
  return true;
}

std::uint32_t ScriptWriter::index_of(const StageCall& shape) {
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(stage_.calls, shape) - stage_.calls.begin());
  if (index == stage_.calls.size()) stage_.calls.push_back(shape);
  return index;
}

}  // namespace weft::workload
