#pragma once

#include <deque>

#include "weft/reduce/engine_config.h"
#include "weft/testbench/ports.h"

namespace weft::testbench {

/// The handshakes of a shared engine, exact to the cycle. A beat that has started never waits, so
/// all follows from the edge at which it did.
class SharedPinModel {
 public:
  SharedPinModel(const Shape& shape, const EngineConfig& config);

  bool operand_ready(std::uint32_t child, std::uint32_t tree) const {
    return buffers_[child][tree].held < entries_;
  }

  /// A bit for each tree.
  std::uint32_t result_valid() const { return started_.back() ? 1U << *started_.back() : 0; }

  /// Notes a beat that enters at the next edge.
  void enter(std::uint32_t child, std::uint32_t tree) { entering_.emplace_back(child, tree); }

  /// `pause` and `flush` have a bit for each tree.
  void clock_edge(std::uint32_t pause, std::uint32_t flush);

 private:
  struct Buffer {
    std::uint32_t held = 0;
    std::uint32_t waiting = 0;  // held, and not started
  };

  std::optional<std::uint32_t> next_turn() const;

  std::uint32_t entries_;
  std::uint32_t depth_;
  std::uint32_t trees_;
  std::uint32_t last_turn_;
  std::uint32_t paused_ = 0;
  std::vector<std::vector<Buffer>> buffers_;          // by child and tree
  std::deque<std::optional<std::uint32_t>> started_;  // the tree at each recent edge, latest first
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entering_;
};

}  // namespace weft::testbench
