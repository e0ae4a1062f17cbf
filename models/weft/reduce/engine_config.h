#pragma once

#include <cstdint>

#include "weft/core/units.h"

namespace weft {

/// The most bytes of one operand that a slot holds.
inline constexpr std::uint32_t kSlotBytes = 4096;
inline constexpr std::uint32_t kMaxChildren = 4096;
inline constexpr std::uint32_t kMaxTrees = 16;

struct EngineConfig {
  static constexpr std::int64_t kBufferCycles = 2;
  static constexpr std::int64_t kExitCycles = 2;

  Frequency clock = 1250_MHz;
  std::uint32_t width = 256;  ///< bytes a beat; a power of two from 8 to kSlotBytes
  std::uint32_t depth = 4;    ///< cycles that each child's stage adds
  std::uint32_t slots = 32;   ///< segments of each tree that may be in the engine at once
  std::uint32_t children = 1;
  std::uint32_t trees = 1;  ///< that share it

  /// Throws ConfigError for an engine that cannot exist.
  void validate() const;

  constexpr std::uint32_t beats(std::uint32_t bytes) const { return (bytes + width - 1) / width; }

  /// Cycles from a beat of this child going in to its result leaving, if it waits for nothing.
  /// In a shared engine every beat starts at child 0, so that none waits in another tree's way.
  constexpr std::int64_t latency(std::uint32_t child) const {
    return kBufferCycles + std::int64_t{children - (trees > 1 ? 0 : child)} * depth + kExitCycles;
  }
};

}  // namespace weft
