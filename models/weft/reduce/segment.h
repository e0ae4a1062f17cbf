#pragma once

#include <array>
#include <cstdint>

#include "weft/packet/payload.h"
#include "weft/packet/reduction.h"

namespace weft {

// The bits of an engine's status that lie above the exception flags.
inline constexpr std::uint8_t kCorrected = 8;
inline constexpr std::uint8_t kUncorrectable = 16;

/// Bits that are wrong in one word of a beat, as it lies in an engine's buffer.
struct BitErrors {
  static constexpr std::uint32_t kWordBits = 72;  ///< 64 of data, and then the check bits

  std::uint8_t count = 0;              ///< at most two
  std::array<std::uint8_t, 2> bits{};  ///< which differ, if there are two
  std::uint16_t word = 0;              ///< the header follows the last word of the port

  constexpr std::uint8_t status() const {
    return count == 0 ? 0 : count == 1 ? kCorrected : kUncorrectable;
  }

  bool operator==(const BitErrors&) const = default;
};

/// One slot's worth of one child's operand, or of the result.
struct Segment {
  std::uint64_t sequence = 0;  ///< within its tree
  std::uint32_t child = 0;     ///< operands only
  Reduction reduction;
  std::uint32_t bytes = 0;  ///< whole elements, 1 to kSlotBytes
  Payload data;             ///< may be empty: timing never depends on data
  std::uint32_t tree = 0;

  /// The data means nothing. A result has this if any operand had it, or had two bit errors.
  bool error = false;

  /// Results only: kCorrected and kUncorrectable, and from RTL also the exception flags.
  std::uint8_t status = 0;

  /// Operands only: what to inject, and into which of its beats.
  BitErrors bit_errors;
  std::uint32_t damaged_beat = 0;
};

}  // namespace weft
