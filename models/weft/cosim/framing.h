#pragma once

#include <string>

#include "weft/cosim/engine_pins.h"
#include "weft/reduce/slot_ledger.h"

/// Between the segments on an engine's socket and the beats on the RTL's ports.
namespace weft {

/// The header of the beat that starts `offset` bytes into a segment.
BeatHeader header_at(const SlotLedger& ledger, std::uint64_t sequence, std::uint32_t offset,
                     std::uint32_t width);

/// Gathers the beats that leave the RTL into the result of a ledger's oldest segment.
class ResultCollector {
 public:
  /// `owner` is named in errors.
  ResultCollector(std::string owner, const SlotLedger& ledger, std::uint32_t width)
      : owner_(std::move(owner)), ledger_(ledger), width_(width) {}

  /// Returns whether the beat ends a segment. Throws ProtocolError if it is not the one due.
  bool collect(const Beat& beat);

  /// The tree, data, error and status of the segment that has just ended.
  Segment take() { return std::exchange(result_, {}); }

 private:
  std::string owner_;
  const SlotLedger& ledger_;
  std::uint32_t width_;
  std::uint32_t offset_ = 0;
  Segment result_;
};

}  // namespace weft
