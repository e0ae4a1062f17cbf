#pragma once

#include <vector>

#include "weft/reduce/segment.h"

namespace weft {

/// Gathers a segment's operands, and gives the result that any engine must.
class PendingResult {
 public:
  void add(const Segment& operand, std::uint32_t children);
  Segment result() const;

  /// By child; empty if they carry no data.
  std::vector<std::span<const std::uint8_t>> operands() const;

 private:
  Segment result_;
  std::vector<Payload> operands_;
};

}  // namespace weft
