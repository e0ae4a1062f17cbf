#pragma once

#include <cstdint>
#include <string_view>

#include "weft/core/units.h"

namespace weft {

/// A bijection that spreads every input bit over the output (the SplitMix64 finaliser).
constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

inline constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

/// Names a random stream by the run's seed and a path such as switch 3, port 7, "loss", so that
/// no stream depends on the order in which things were built.
struct Seed {
  std::uint64_t value = 0;

  constexpr Seed operator/(std::uint64_t place) const {
    return {mix(mix(value + kGoldenRatio) + place)};
  }
  constexpr Seed operator/(std::string_view purpose) const {
    Seed seed = *this;
    for (const char letter : purpose) seed = seed / static_cast<unsigned char>(letter);
    return seed;
  }
};

/// Eight bytes of state, because every port has one.
class RandomStream {
 public:
  explicit constexpr RandomStream(Seed seed) : state_(mix(seed.value)) {}

  constexpr std::uint64_t next() { return mix(state_ += kGoldenRatio); }
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((Uint128{next()} * bound) >> 64);
  }
  /// From 0 up to, but not including, 1.
  constexpr double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  constexpr bool chance(double probability) { return uniform() < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace weft
