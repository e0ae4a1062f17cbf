#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "weft/cli/common.h"
#include "weft/core/random.h"
#include "weft/reduce/arithmetic.h"

namespace weft::cli {
namespace {

constexpr std::array<std::uint32_t, 6> kFractionBits = {52, 23, 10, 7, 3, 2};  // by DataType

constexpr std::uint64_t ones(std::uint32_t bits) { return ~std::uint64_t{0} >> (64 - bits); }

/// Draws operands that uniform bits would rarely give: zeros, subnormals, the largest values,
/// infinities and NaNs, and operands that cancel the one before or fall on its rounding ties.
class CornerCases {
 public:
  CornerCases(DataType type, Seed seed) : type_(type), bits_(8 * size_of(type)), random_(seed) {
    if (is_float(type)) fraction_bits_ = kFractionBits[std::size_t(type)];
  }

  void fill(std::span<std::uint64_t> operands) {
    for (std::size_t index = 0; index < operands.size(); ++index) {
      // A long vector draws few new corner cases, because otherwise nearly every result would be
      // NaN.
      const bool is_fresh = index == 0 || random_.below(2 * operands.size()) == 0;
      operands[index] =
          (is_fresh ? fresh() : related_to(operands[random_.below(index)])) & ones(bits_);
    }
  }

 private:
  /// A field at or near one of its ends or its middle, or else anywhere.
  std::uint64_t edge_of(std::uint32_t bits) {
    const std::uint64_t all = ones(bits);
    const std::uint64_t any = random_.next();
    const std::uint64_t choices[] = {0, 0, 1, all, all - 1, all / 2, all / 2 + 1, any, any, any};
    return choices[random_.below(std::size(choices))] & all;
  }

  std::uint64_t with_exponent(std::uint64_t exponent) {
    const std::uint64_t sign = random_.below(2);
    return sign << (bits_ - 1) | exponent << fraction_bits_ | edge_of(fraction_bits_);
  }

  std::uint64_t fresh() {
    return is_float(type_) ? with_exponent(edge_of(bits_ - 1 - fraction_bits_)) : edge_of(bits_);
  }

  std::uint64_t related_to(std::uint64_t other) {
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

  DataType type_;
  std::uint32_t bits_;
  std::uint32_t fraction_bits_ = 0;
  RandomStream random_;
};

std::uint64_t number_from(std::string_view option, const std::string& text,
                          Range<std::uint64_t> range) {
  std::uint64_t value = 0;
  read_option(Parameters().count(option, value, range, {}), text);
  return value;
}

}  // namespace

int vectors(const ArithmeticOptions& arithmetic, const VectorOptions& options) {
  const Reduction reduction = reduction_of(arithmetic);
  const DataType type = reduction.type;
  std::vector<std::uint64_t> operands(
      number_from("--operands", options.operands, {1, kMaxChildren}));
  const std::uint64_t count = number_from("--count", options.count, {1, 1'000'000'000});
  const std::uint64_t seed = number_from("--seed", options.seed, {0, UINT64_MAX});

  std::string text = fmt::format(
      "// weft vectors --type {} --op {} --operands {} --count {} --seed {}\n"
      "// Each line has the operands, in child order, and then their result. Read it into\n"
      "// logic [{}:0] words[{}];\n",
      name_of(type), name_of(reduction.op), operands.size(), count, seed, 8 * size_of(type) - 1,
      count * (operands.size() + 1));
  std::vector<std::span<const std::uint8_t>> elements;
  elements.reserve(operands.size());
  for (const std::uint64_t& operand : operands)
    elements.emplace_back(reinterpret_cast<const std::uint8_t*>(&operand), size_of(type));
  CornerCases cases(type, Seed{seed} / "vectors");
  for (std::uint64_t line = 0; line < count; ++line) {
    cases.fill(operands);
    std::uint64_t result = 0;
    reduce(reduction, elements, {reinterpret_cast<std::uint8_t*>(&result), size_of(type)});
    const std::uint32_t digits = 2 * size_of(type);
    text += fmt::format("{:0{}x} {:0{}x}\n", fmt::join(operands, " "), digits, result, digits);
    if (text.size() > 64_KiB) print(std::exchange(text, {}));
  }
  print(text);
  return kSuccess;
}

}  // namespace weft::cli
