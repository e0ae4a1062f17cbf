#include "weft/reduce/slot_ledger.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft {
namespace {

std::string form_violation(const Segment& operand) {
  const Reduction reduction = operand.reduction;
  if (reduction.type > DataType::Uint64 || reduction.op > ReduceOp::Xor)
    return "has an unknown type or operation";
  if (!reduction.is_defined()) {
    return fmt::format("asks for {} on {}, but it is for integers", name_of(reduction.op),
                       name_of(reduction.type));
  }
  if (operand.bytes == 0 || operand.bytes > kSlotBytes)
    return fmt::format("has {} bytes, but a slot holds 1 to {}", operand.bytes, kSlotBytes);
  if (operand.bytes % size_of(reduction.type) != 0) {
    return fmt::format("has {} bytes, which are not whole elements of {}", operand.bytes,
                       name_of(reduction.type));
  }
  if (operand.data && operand.data.bytes().size() != operand.bytes) {
    return fmt::format("declares {} bytes but carries {}", operand.bytes,
                       operand.data.bytes().size());
  }
  return {};
}

bool lie_inside(const Segment& operand, const EngineConfig& config) {
  const auto& [count, bits, word] = operand.bit_errors;
  return count <= 2 && (count < 2 || bits[0] != bits[1]) &&
         std::ranges::max(bits) < BitErrors::kWordBits && word <= config.width / 8 &&
         operand.damaged_beat < config.beats(operand.bytes);
}

std::string slot_violation(const Segment& operand, const SlotLedger::Slot& slot) {
  if (operand.reduction != slot.reduction || operand.bytes != slot.bytes) {
    return fmt::format("is a {} of {} bytes of {}, but another child's is a {} of {} bytes of {}",
                       name_of(operand.reduction.op), operand.bytes,
                       name_of(operand.reduction.type), name_of(slot.reduction.op), slot.bytes,
                       name_of(slot.reduction.type));
  }
  if (bool(operand.data) != slot.has_data)
    return "differs from another child's in whether it carries data";
  return {};
}

}  // namespace

std::string SlotLedger::violation_of(const Segment& operand) const {
  if (operand.child >= next_sequence_.size())
    return fmt::format("names no child: the last is {}", next_sequence_.size() - 1);
  if (operand.sequence != next_sequence_[operand.child])
    return fmt::format("is out of order: segment {} is next", next_sequence_[operand.child]);
  const std::uint64_t position = operand.sequence - oldest_;
  if (position >= config_.slots)
    return fmt::format("has no slot until the result of segment {} has come back", oldest_);
  std::string violation = form_violation(operand);
  if (violation.empty() && !lie_inside(operand, config_))
    return "has bit errors that are not one or two bits of one of its words";
  if (!violation.empty() || position == open_.size()) return violation;
  return slot_violation(operand, open_[position]);
}

void SlotLedger::record(const Segment& operand) {
  const std::uint64_t position = operand.sequence - oldest_;
  if (position == open_.size())
    open_.push({operand.reduction, bool(operand.data), false, operand.bytes});
  open_[position].is_lost |= operand.error || operand.bit_errors.count == 2;
  ++open_[position].operands;
  ++next_sequence_[operand.child];
}

void SlotLedger::retire(Segment& result) {
  const Slot slot = open_.pop();
  result.sequence = oldest_++;
  result.reduction = slot.reduction;
  result.bytes = slot.bytes;
}

std::vector<SlotLedger> ledgers_for(const EngineConfig& config) {
  std::vector<SlotLedger> ledgers;
  ledgers.reserve(config.trees);
  while (ledgers.size() < config.trees) ledgers.emplace_back(config);
  return ledgers;
}

}  // namespace weft
