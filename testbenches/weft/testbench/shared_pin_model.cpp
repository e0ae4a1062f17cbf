#include "weft/testbench/shared_pin_model.h"

#include <algorithm>

namespace weft::testbench {

SharedPinModel::SharedPinModel(const Shape& shape, const EngineConfig& config)
    : entries_(shape.buffered_beats),
      depth_(config.depth),
      trees_(shape.trees),
      last_turn_(shape.trees - 1),
      buffers_(shape.children, std::vector<Buffer>(shape.trees)),
      started_(config.latency(0) - 1) {}

std::optional<std::uint32_t> SharedPinModel::next_turn() const {
  for (std::uint32_t step = 1; step <= trees_; ++step) {
    const std::uint32_t tree = (last_turn_ + step) % trees_;
    const auto has_sent = [&](const auto& child) { return child[tree].waiting > 0; };
    if ((paused_ >> tree & 1) == 0 && std::ranges::all_of(buffers_, has_sent)) return tree;
  }
  return std::nullopt;
}

void SharedPinModel::clock_edge(std::uint32_t pause, std::uint32_t flush) {
  const std::optional<std::uint32_t> turn = next_turn();
  started_.pop_back();
  started_.push_front(turn);
  last_turn_ = turn.value_or(last_turn_);
  paused_ = pause;

  for (const auto& [child, tree] : std::exchange(entering_, {})) {
    ++buffers_[child][tree].held;
    ++buffers_[child][tree].waiting;
  }
  for (std::uint32_t child = 0; child < buffers_.size(); ++child) {
    if (turn) --buffers_[child][*turn].waiting;
    if (const auto read = started_[std::size_t{child} * depth_]) --buffers_[child][*read].held;
    for (std::uint32_t tree = 0; tree < trees_; ++tree) {
      if (flush >> tree & 1) buffers_[child][tree] = {};
    }
  }
}

}  // namespace weft::testbench
