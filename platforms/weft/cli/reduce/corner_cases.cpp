#include "weft/cli/reduce/corner_cases.h"

#include <algorithm>

namespace weft::cli {
namespace {

constexpr std::array<std::uint32_t, 6> kFractionBits = {52, 23, 10, 7, 3, 2};  // by DataType

constexpr std::uint64_t ones(std::uint32_t bits) { return ~std::uint64_t{0} >> (64 - bits); }

}  // namespace

CornerCases::CornerCases(DataType type, Seed seed)
    : type_(type), bits_(8 * size_of(type)), random_(seed) {
  if (is_float(type)) fraction_bits_ = kFractionBits[std::size_t(type)];
}

void CornerCases::fill(std::span<std::uint64_t> operands) {
  for (std::size_t index = 0; index < operands.size(); ++index) {
    // A long vector draws few new corner cases, because otherwise nearly every result would be NaN.
    const bool is_fresh = index == 0 || random_.below(2 * operands.size()) == 0;
    operands[index] =
        (is_fresh ? fresh() : related_to(operands[random_.below(index)])) & ones(bits_);
  }
}

/// A field at or near one of its ends or its middle, or else anywhere.
std::uint64_t CornerCases::edge_of(std::uint32_t bits) {
  const std::uint64_t all = ones(bits);
  const std::uint64_t any = random_.next();
  const std::array choices = {std::uint64_t{0},
                              std::uint64_t{0},
                              std::uint64_t{1},
                              all,
                              all - 1,
                              all / 2,
                              all / 2 + 1,
                              any,
                              any,
                              any};
  return choices[random_.below(choices.size())] & all;
}

std::uint64_t CornerCases::with_exponent(std::uint64_t exponent) {
  const std::uint64_t sign = random_.below(2);
  return sign << (bits_ - 1) | exponent << fraction_bits_ | edge_of(fraction_bits_);
}

std::uint64_t CornerCases::fresh() {
  return is_float(type_) ? with_exponent(edge_of(bits_ - 1 - fraction_bits_)) : edge_of(bits_);
}

std::uint64_t CornerCases::related_to(std::uint64_t other) {
  const std::uint64_t nudge = random_.below(3) - 1;
  if (!is_float(type_)) return random_.chance(0.25) ? nudge - other : fresh();
  const std::uint64_t sign = std::uint64_t{1} << (bits_ - 1);
  const std::uint64_t magnitude = other & (sign - 1);
  const std::uint64_t exponent = magnitude >> fraction_bits_;
  const auto lower_by = [&](std::uint64_t gap) {
    return with_exponent(exponent - std::min(exponent, gap));
  };
  switch (random_.below(4)) {
    case 0:  // cancels, or nearly
      return (other ^ sign) + (magnitude == 0 ? 0 : nudge);
    case 1:  // about half of the other's last place
      return lower_by(fraction_bits_ + 1 + nudge);
    case 2:  // carries, and overflows at the top of the range
      return lower_by(0);
    default:
      return lower_by(random_.below(fraction_bits_ + 4));
  }
}

}  // namespace weft::cli
