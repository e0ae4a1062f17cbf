#include "weft/reduce/exception_flags.h"

#include <array>
#include <cmath>
#include <cstring>

#include "weft/reduce/formats.h"

namespace weft {
namespace {

template <class Format>
struct Sum {
  using Element = typename Format::Element;
  using Bits = typename Format::Accumulator::Element;
  using Float = std::conditional_t<sizeof(Bits) == sizeof(double), double, float>;

  static Float widened(Element element) { return std::bit_cast<Float>(Format::widen(element)); }
  static Float narrowed(Float wide) { return widened(Format::narrow(std::bit_cast<Bits>(wide))); }

  static std::uint8_t of_addition(Float a, Float b) {
    const Float sum = a + b;
    if (std::isinf(a) && a == -b) return kInvalid;
    if (!std::isfinite(a) || !std::isfinite(b)) return 0;
    if (std::isinf(sum)) return kOverflow | kInexact;
    return sum - a == b && sum - b == a ? 0 : kInexact;
  }

  static std::uint8_t of_narrowing(Float wide) {
    const Float magnitude = std::abs(wide);
    const Float result = narrowed(magnitude);
    if (!std::isfinite(wide) || result == magnitude) return 0;
    // Half of the value rounds as it would have with one more exponent.
    const bool saturates = magnitude > 1 && 2 * narrowed(magnitude / 2) > result;
    return std::isinf(result) || saturates ? kOverflow | kInexact : kInexact;
  }

  static std::uint8_t flags(std::span<const std::span<const std::uint8_t>> operands) {
    std::uint8_t flags = 0;
    for (std::size_t offset = 0; offset < operands.front().size(); offset += sizeof(Element)) {
      Float partial = 0;
      for (const auto& operand : operands) {
        Element element;
        std::memcpy(&element, &operand[offset], sizeof element);
        flags |= of_addition(partial, widened(element));
        partial += widened(element);
      }
      flags |= of_narrowing(partial);
    }
    return flags;
  }
};

}  // namespace

std::uint8_t exception_flags(Reduction reduction,
                             std::span<const std::span<const std::uint8_t>> operands) {
  // In the order of DataType.
  constexpr std::array kSums = {Sum<formats::Fp64>::flags,    Sum<formats::Fp32>::flags,
                                Sum<formats::Fp16>::flags,    Sum<formats::Bf16>::flags,
                                Sum<formats::Fp8E4M3>::flags, Sum<formats::Fp8E5M2>::flags};
  if (!is_float(reduction.type) || reduction.combining().op != ReduceOp::Sum) return 0;
  return kSums[std::size_t(reduction.type)](operands);
}

}  // namespace weft
