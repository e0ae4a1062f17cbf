#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/core/fifo.h"
#include "weft/reduce/engine_config.h"
#include "weft/reduce/segment.h"

namespace weft {

/// Records which segments of one tree are in an engine, and checks each operand against the
/// socket's rules.
class SlotLedger {
 public:
  struct Slot {
    Reduction reduction;
    bool has_data = false;
    bool is_lost = false;  ///< so its result must be an error
    std::uint32_t bytes = 0;
    std::uint32_t operands = 0;  ///< offered so far
  };

  explicit SlotLedger(const EngineConfig& config)
      : config_(config), next_sequence_(config.children) {}

  /// The rule that `operand` breaks, or nothing.
  std::string violation_of(const Segment& operand) const;

  /// For an operand that breaks no rule.
  void record(const Segment& operand);

  /// Frees the oldest slot, and gives its result its number, reduction and length.
  void retire(Segment& result);

  std::uint32_t in_use() const { return open_.size(); }
  std::uint64_t oldest() const { return oldest_; }
  const Slot& operator[](std::uint64_t sequence) const { return open_[sequence - oldest_]; }

 private:
  EngineConfig config_;
  std::uint64_t oldest_ = 0;
  Fifo<Slot> open_;
  std::vector<std::uint64_t> next_sequence_;  // for each child
};

/// One for each tree.
std::vector<SlotLedger> ledgers_for(const EngineConfig& config);

}  // namespace weft
