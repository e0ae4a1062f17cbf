#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

/// How each floating-point type enters and leaves an accumulator, on bit patterns. There are no
/// branches and no tables here, so that loops over these functions vectorise.
namespace weft::formats {

/// `condition ? a : b` in a form that compilers do not turn back into a branch.
template <class Bits>
constexpr Bits choose(bool condition, Bits a, Bits b) {
  const Bits mask = Bits{0} - Bits{condition};
  return (a & mask) | (b & ~mask);
}

/// A type that is its own accumulator.
template <class Float, class Bits>
struct Native {
  using Element = Bits;
  using Accumulator = Native;
  using Signed = std::make_signed_t<Bits>;

  static constexpr Bits kMagnitude = ~Bits{0} >> 1;
  static constexpr Bits kInfinity = std::bit_cast<Bits>(std::numeric_limits<Float>::infinity());
  static constexpr Bits kNan = kInfinity | (kInfinity >> 1);

  static constexpr bool is_nan(Bits bits) { return Signed(bits & kMagnitude) > Signed(kInfinity); }
  static constexpr Bits widen(Bits bits) { return bits; }
  static constexpr Bits narrow(Bits bits) { return choose(is_nan(bits), kNan, bits); }

  static constexpr Bits add(Bits a, Bits b) {
    return std::bit_cast<Bits>(std::bit_cast<Float>(a) + std::bit_cast<Float>(b));
  }

  static constexpr Bits multiply(Bits a, Bits b) {
    return std::bit_cast<Bits>(std::bit_cast<Float>(a) * std::bit_cast<Float>(b));
  }

  /// Rises with the value, and puts -0 below +0.
  static constexpr Signed rank(Bits bits) {
    return Signed(bits ^ choose(Signed(bits) < 0, kMagnitude, Bits{0}));
  }
};

using Fp64 = Native<double, std::uint64_t>;
using Fp32 = Native<float, std::uint32_t>;

struct Bf16 {
  using Element = std::uint16_t;
  using Accumulator = Fp32;

  static constexpr std::uint32_t widen(Element bits) { return std::uint32_t{bits} << 16; }
  static constexpr Element narrow(std::uint32_t bits) {
    const std::uint32_t rounded = bits + 0x7fff + ((bits >> 16) & 1);
    return Element(choose(Fp32::is_nan(bits), Fp32::kNan, rounded) >> 16);
  }
};

/// A type with fewer exponent bits than FP32. The last three parameters are the codes of its
/// largest finite value, of what a finite overflow becomes, and of its NaN.
template <class Bits, int kFractionBits, int kLargest, int kOverflow, int kNan>
struct Small {
  using Element = Bits;
  using Accumulator = Fp32;

  static constexpr int kSignBit = 8 * sizeof(Bits) - 1;
  static constexpr int kBias = (1 << (kSignBit - kFractionBits - 1)) - 1;
  static constexpr int kShift = 23 - kFractionBits;
  static constexpr int kRebias = (127 - kBias) << 23;

  /// The FP32 power of two whose last place is worth this type's smallest subnormal.
  static constexpr std::uint32_t kSubnormalAnchor = kRebias + ((kShift + 1) << 23);

  static constexpr std::uint32_t widen(Element bits) {
    const int magnitude = bits & ((1 << kSignBit) - 1);
    const auto subnormal = std::bit_cast<int>(std::bit_cast<float>(kSubnormalAnchor + magnitude) -
                                              std::bit_cast<float>(kSubnormalAnchor));
    int wide = choose(magnitude < (1 << kFractionBits), subnormal, (magnitude << kShift) + kRebias);
    wide |= choose(magnitude > kLargest, int{Fp32::kInfinity}, 0);
    return std::uint32_t(wide) | (std::uint32_t{bits} >> kSignBit << 31);
  }

  static constexpr Element narrow(std::uint32_t bits) {
    const int magnitude = int(bits & Fp32::kMagnitude);
    const int subnormal = int(Fp32::add(magnitude, kSubnormalAnchor) - kSubnormalAnchor);
    const int to_even = (1 << (kShift - 1)) - 1 + ((magnitude >> kShift) & 1);
    const int normal = (magnitude - kRebias + to_even) >> kShift;

    int code = choose(magnitude < kRebias + (1 << 23), subnormal, normal);
    code = choose(code > kLargest, kOverflow, code);
    code = choose(magnitude == int{Fp32::kInfinity}, kLargest + 1, code);
    const int sign = int(bits >> 31 << kSignBit);
    // In a type without infinity, the code above the largest is already the NaN.
    return Element(choose(Fp32::is_nan(bits) || code == kNan, kNan, code | sign));
  }
};

using Fp16 = Small<std::uint16_t, 10, 0x7bff, 0x7c00, 0x7e00>;
using Fp8E4M3 = Small<std::uint8_t, 3, 0x7e, 0x7e, 0x7f>;
using Fp8E5M2 = Small<std::uint8_t, 2, 0x7b, 0x7b, 0x7e>;

}  // namespace weft::formats
