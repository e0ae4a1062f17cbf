#include "weft/cosim/batch_reducer.h"

#include <fmt/format.h>

#include <bit>

#include "weft/core/error.h"
#include "weft/cosim/designs.h"

namespace weft {
namespace {

/// An operand that does not change the result, given one that is already in it.
std::vector<std::uint8_t> neutral_operand(Reduction reduction,
                                          std::span<const std::uint8_t> operand) {
  if (reduction.op != ReduceOp::Sum && reduction.op != ReduceOp::Xor)
    return {operand.begin(), operand.end()};
  std::vector<std::uint8_t> zeros(operand.size());
  if (!is_float(reduction.type)) return zeros;
  const std::size_t size = size_of(reduction.type);
  for (std::size_t top = size - 1; top < zeros.size(); top += size) zeros[top] = 0x80;  // -0
  return zeros;
}

}  // namespace

std::uint32_t BatchReducer::max_operands() const {
  return design_.fan_ins.empty() ? kMaxChildren : std::ranges::max(design_.fan_ins);
}

std::uint32_t BatchReducer::fan_in_for(std::uint32_t operands) const {
  constexpr std::uint32_t kMaxExact = 16;
  if (design_.fan_ins.empty()) return operands <= kMaxExact ? operands : std::bit_ceil(operands);
  std::uint32_t best = max_operands();
  for (const std::uint32_t fan_in : design_.fan_ins) {
    if (fan_in >= operands) best = std::min(best, fan_in);
  }
  return best;
}

void BatchReducer::reduce(Reduction reduction,
                          std::span<const std::span<const std::uint8_t>> operands,
                          std::span<std::uint8_t> result) {
  if (operands.empty() || operands.size() > max_operands())
    throw ConfigError(fmt::format("{} takes 1 to {} operands", design_.name, max_operands()));
  if (!design_.has_type(reduction.type))
    throw ConfigError(fmt::format("{} is built without {}", design_.name, name_of(reduction.type)));
  const std::uint32_t children = fan_in_for(static_cast<std::uint32_t>(operands.size()));
  std::unique_ptr<EnginePins>& pins = engines_[children];
  if (!pins) pins = design_.make(children);
  const std::vector<std::uint8_t> neutral = neutral_operand(reduction, operands.back());
  const auto beat_bytes = [&](std::size_t offset) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(design_.width, result.size() - offset));
  };

  // Each beat is a segment of its own.
  std::vector<std::size_t> sent(children);
  const std::int64_t timeout = std::int64_t{children} * design_.depth + kWatchdogCycles;
  std::int64_t waited = 0;
  for (std::size_t received = 0; received < result.size(); pins->clock_edge()) {
    if (const std::optional<Beat> beat = pins->result()) {
      const std::uint32_t bytes = beat_bytes(received);
      std::copy_n(beat->data, bytes, result.data() + received);
      received += bytes;
      waited = 0;
    } else if (++waited > timeout) {
      throw ProtocolError(fmt::format("{} gave no result for {} cycles", design_.name, timeout));
    }
    for (std::uint32_t child = 0; child < children; ++child) {
      std::size_t& offset = sent[child];
      const bool has_slot = offset < received + std::size_t{design_.slots} * design_.width;
      if (offset == result.size() || !has_slot || !pins->operand_ready(child, 0)) continue;
      const BeatHeader header{
          .reduction = reduction,
          .bytes = beat_bytes(offset),
          .last = true,
          .tag = static_cast<std::uint32_t>(offset / design_.width % BeatHeader::kTags)};
      const std::uint8_t* data = child < operands.size() ? operands[child].data() : neutral.data();
      pins->drive(child, {header.bits(), header.bytes, data + offset});
      offset += header.bytes;
    }
  }
}

}  // namespace weft
