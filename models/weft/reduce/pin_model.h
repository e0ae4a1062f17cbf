#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "weft/reduce/engine_config.h"

namespace weft {

/// The handshakes at the pins of an engine that serves one tree, exact to the cycle under any
/// stalls. It has no registers: each block of the data sheet is a queue with a latency and a size.
/// Timing never depends on data, so it carries none; reduce() gives the bits.
class PinModel {
 public:
  /// Throws ConfigError for an engine that cannot exist.
  explicit PinModel(const EngineConfig& config, std::uint32_t slot_bytes = kSlotBytes);

  bool operand_ready(std::uint32_t child) const;
  bool result_valid() const { return offers(blocks_.back()); }

  /// `operand_valid` has an entry for each child.
  void clock_edge(const std::vector<bool>& operand_valid, bool result_ready);
  void reset();

 private:
  struct Queue {
    std::int64_t latency = 0;
    std::size_t size = 0;
    std::deque<std::int64_t> due;  // for each beat, the first edge at which it may leave

    bool has_room() const { return due.size() < size; }
  };

  bool offers(const Queue& queue) const { return !queue.due.empty() && queue.due.front() <= edge_; }
  bool takes(std::size_t block) const;

  std::vector<Queue> buffers_;
  std::vector<Queue> blocks_;  // the stages, then the exit
  std::int64_t edge_ = 0;      // the next one
};

}  // namespace weft
