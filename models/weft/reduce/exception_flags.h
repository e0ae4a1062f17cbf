#pragma once

#include <cstdint>
#include <span>

#include "weft/packet/reduction.h"

namespace weft {

// IEEE 754's flags, as the low bits of the engine's status. No sum can underflow.
inline constexpr std::uint8_t kInvalid = 1;   ///< opposite infinities were added
inline constexpr std::uint8_t kOverflow = 2;  ///< a finite sum became infinite, or saturated
inline constexpr std::uint8_t kInexact = 4;   ///< an addition or the narrowing rounded

/// The flags that any element raises in reduce(), for operands that it accepts. Only sums of
/// floats raise any, and every NaN operand counts as a quiet one.
std::uint8_t exception_flags(Reduction reduction,
                             std::span<const std::span<const std::uint8_t>> operands);

}  // namespace weft
