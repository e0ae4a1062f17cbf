#include "weft/reduce/pending_result.h"

#include <algorithm>

#include "weft/reduce/arithmetic.h"

namespace weft {

void PendingResult::add(const Segment& operand, std::uint32_t children) {
  result_ = {.sequence = operand.sequence,
             .reduction = operand.reduction,
             .bytes = operand.bytes,
             .tree = operand.tree,
             .error = result_.error || operand.error || operand.bit_errors.count == 2,
             .status = std::uint8_t(result_.status | operand.bit_errors.status())};
  if (!operand.data) return;
  operands_.resize(children);
  operands_[operand.child] = operand.data;
}

Segment PendingResult::result() const {
  Segment result = result_;
  if (operands_.empty()) return result;
  result.data = Payload::allocate(result.bytes);
  if (result.error) {
    std::ranges::fill(result.data.fill(), 0);
  } else {
    reduce(result.reduction, operands(), result.data.fill());
  }
  return result;
}

std::vector<std::span<const std::uint8_t>> PendingResult::operands() const {
  std::vector<std::span<const std::uint8_t>> bytes;
  bytes.reserve(operands_.size());
  for (const Payload& operand : operands_) bytes.push_back(operand.bytes());
  return bytes;
}

}  // namespace weft
