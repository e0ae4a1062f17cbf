#pragma once

#include "weft/core/random.h"
#include "weft/reduce/engine_config.h"
#include "weft/reduce/segment.h"

namespace weft {

/// One or two bits, anywhere in a beat of this width or in its header.
inline BitErrors random_bit_errors(RandomStream& random, std::uint8_t count, std::uint32_t width) {
  constexpr std::uint32_t kBits = BitErrors::kWordBits;
  const std::uint64_t first = random.below(kBits);
  const std::uint64_t second = (first + 1 + random.below(kBits - 1)) % kBits;
  return {count,
          {std::uint8_t(first), std::uint8_t(count > 1 ? second : 0)},
          std::uint16_t(random.below(width / 8 + 1))};
}

/// Damages some of a tree's operands. Which ones depends only on the seed, and not on timing.
struct ErrorInjector {
  Seed seed;
  double single_errors = 0;
  double double_errors = 0;

  void damage(Segment& operand, const EngineConfig& engine) const {
    if (single_errors + double_errors == 0) return;
    RandomStream random(seed / operand.child / operand.sequence);
    const double draw = random.uniform();
    if (draw >= single_errors + double_errors) return;
    operand.bit_errors = random_bit_errors(random, draw < double_errors ? 2 : 1, engine.width);
    operand.damaged_beat = std::uint32_t(random.below(engine.beats(operand.bytes)));
  }
};

}  // namespace weft
