#pragma once

#include <algorithm>
#include <chrono>
#include <compare>
#include <cstdint>

namespace weft {

using Time = std::chrono::duration<std::int64_t, std::pico>;
inline constexpr Time kNever = Time::max();
inline constexpr std::uint64_t kPicosPerSecond = 1'000'000'000'000;

__extension__ using Uint128 = unsigned __int128;

constexpr double to_ps(Time time) { return static_cast<double>(time.count()); }
constexpr double to_ns(Time time) { return to_ps(time) / 1e3; }

constexpr std::uint64_t ceil_div(std::uint64_t value, std::uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}

/// Where share `index` starts, if `bytes` are striped in whole packets and as evenly as possible.
constexpr std::uint64_t share_start(std::uint64_t bytes, std::uint64_t index, std::uint64_t shares,
                                    std::uint64_t packet) {
  return std::min(bytes, ceil_div(ceil_div(bytes, packet) * index, shares) * packet);
}

/// A data rate, after coding and FEC.
struct Rate {
  std::uint64_t bits_per_second = 0;

  /// Rounded up to a picosecond.
  constexpr Time time_for(std::uint64_t bytes) const {
    const Uint128 scaled = Uint128{bytes} * 8 * kPicosPerSecond;
    return Time{static_cast<std::int64_t>((scaled + bits_per_second - 1) / bits_per_second)};
  }
  constexpr std::uint64_t bytes_in(Time time) const {
    return static_cast<std::uint64_t>(Uint128(time.count()) * bits_per_second /
                                      (Uint128{8} * kPicosPerSecond));
  }
  auto operator<=>(const Rate&) const = default;
};

struct Frequency {
  std::uint64_t hertz = 0;

  /// Rounded to the nearest picosecond.
  constexpr Time period() const {
    return Time{static_cast<std::int64_t>((kPicosPerSecond + hertz / 2) / hertz)};
  }
  auto operator<=>(const Frequency&) const = default;
};

inline namespace literals {

constexpr Time operator""_ps(unsigned long long count) { return Time(count); }
constexpr Time operator""_ns(unsigned long long count) { return Time(count * 1'000); }
constexpr Time operator""_us(unsigned long long count) { return Time(count * 1'000'000); }
constexpr Time operator""_ms(unsigned long long count) { return Time(count * 1'000'000'000); }
constexpr Rate operator""_Gbps(unsigned long long count) { return {count * 1'000'000'000}; }
constexpr Frequency operator""_MHz(unsigned long long count) { return {count * 1'000'000}; }
constexpr std::uint64_t operator""_KiB(unsigned long long count) { return count << 10; }
constexpr std::uint64_t operator""_MiB(unsigned long long count) { return count << 20; }
constexpr std::uint64_t operator""_GiB(unsigned long long count) { return count << 30; }

}  // namespace literals
}  // namespace weft
