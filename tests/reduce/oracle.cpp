#include "reduce/oracle.h"

#include <mpfr.h>

#include <cmath>

#include "reduce/samples.h"

namespace weft::test {
namespace {

__extension__ using Int128 = __int128;

int bias_of(FloatLayout layout) { return (1 << (layout.exponent_bits - 1)) - 1; }

/// A double holds every value of every type exactly.
double decode(DataType type, std::uint64_t bits) {
  const FloatLayout layout = layout_of(type);
  const std::uint64_t fraction = bits & ones(layout.fraction_bits);
  const std::uint64_t exponent = (bits >> layout.fraction_bits) & ones(layout.exponent_bits);
  const double sign = (bits >> (8 * size_of(type) - 1)) != 0 ? -1 : 1;
  if (exponent == ones(layout.exponent_bits)) {
    if (type != DataType::Fp8E4M3) return fraction == 0 ? sign * HUGE_VAL : std::nan("");
    if (fraction == ones(layout.fraction_bits)) return std::nan("");
  }
  const std::uint64_t significand = fraction + (exponent > 0 ? 1ULL << layout.fraction_bits : 0);
  const int scale = std::max(int(exponent), 1) - bias_of(layout) - layout.fraction_bits;
  return sign * std::ldexp(double(significand), scale);
}

/// For a value that the type holds exactly.
std::uint64_t encode(DataType type, double value) {
  constexpr std::array<std::uint64_t, 6> kNans = {
      0x7ff8000000000000, 0x7fc00000, 0x7e00, 0x7fc0, 0x7f, 0x7e};
  const bool has_no_code = std::isinf(value) && type == DataType::Fp8E4M3;
  if (std::isnan(value) || has_no_code) return kNans.at(std::size_t(type));
  const FloatLayout layout = layout_of(type);
  const std::uint64_t sign = std::uint64_t{std::signbit(value)} << (8 * size_of(type) - 1);
  if (std::isinf(value)) return sign | ones(layout.exponent_bits) << layout.fraction_bits;
  const int exponent = value == 0 ? 0 : std::max(std::ilogb(value) + bias_of(layout), 0);
  const int scale = std::max(exponent, 1) - bias_of(layout) - layout.fraction_bits;
  const auto significand = std::uint64_t(std::ldexp(std::abs(value), -scale));
  return sign | std::uint64_t(exponent) << layout.fraction_bits |
         (significand & ones(layout.fraction_bits));
}

/// The operation, rounded once to the precision and range of `type`.
double apply(ReduceOp op, double a, double b, DataType type) {
  if (std::isnan(a) || std::isnan(b)) return std::nan("");  // mpfr_min would drop it
  const FloatLayout layout = layout_of(type);
  MPFR_DECL_INIT(left, 53);
  MPFR_DECL_INIT(right, 53);
  mpfr_set_d(left, a, MPFR_RNDN);
  mpfr_set_d(right, b, MPFR_RNDN);
  mpfr_t result;
  mpfr_init2(result, layout.fraction_bits + 1);
  const auto function = op == ReduceOp::Sum ? mpfr_add : op == ReduceOp::Min ? mpfr_min : mpfr_max;
  const int direction = function(result, left, right, MPFR_RNDN);

  const mpfr_exp_t min = mpfr_get_emin();
  const mpfr_exp_t max = mpfr_get_emax();
  mpfr_set_emin(2 - bias_of(layout) - layout.fraction_bits);
  mpfr_set_emax(bias_of(layout) + (type == DataType::Fp8E4M3 ? 2 : 1));
  mpfr_subnormalize(result, mpfr_check_range(result, direction, MPFR_RNDN), MPFR_RNDN);
  mpfr_set_emin(min);
  mpfr_set_emax(max);

  const double value = mpfr_get_d(result, MPFR_RNDN);
  mpfr_clear(result);
  return value;
}

std::uint64_t narrowed(DataType type, double wide) {
  double narrow = apply(ReduceOp::Sum, wide, -0.0, type);  // adding -0 changes no value
  if (size_of(type) == 1 && std::isfinite(wide)) {
    const double largest = type == DataType::Fp8E4M3 ? 448 : 57344;
    if (std::abs(narrow) > largest) mpfr_set_overflow();
    narrow = std::clamp(narrow, -largest, largest);
  }
  return encode(type, narrow);
}

std::uint64_t float_oracle(Reduction reduction, std::span<const std::uint64_t> operands) {
  const DataType type = reduction.type;
  const DataType accumulator = type == DataType::Fp64 ? type : DataType::Fp32;
  double wide = decode(type, operands.front());
  for (const std::uint64_t operand : operands.subspan(1)) {
    wide = apply(reduction.op, wide, decode(type, operand), accumulator);
  }
  return narrowed(type, wide);
}

std::uint64_t integer_oracle(Reduction reduction, std::span<const std::uint64_t> operands) {
  const std::uint32_t bits = 8 * size_of(reduction.type);
  const auto value_of = [&](std::uint64_t operand) {
    const bool negative = name_of(reduction.type).front() == 'i' && (operand >> (bits - 1)) != 0;
    return Int128{operand} - (negative ? Int128{1} << bits : 0);
  };
  Int128 total = value_of(operands.front());
  for (const std::uint64_t operand : operands.subspan(1)) {
    const Int128 next = value_of(operand);
    const std::array by_op = {total + next, std::min(total, next), std::max(total, next),
                              total & next, total | next,          total ^ next};
    total = by_op.at(std::size_t(reduction.op));
  }
  return std::uint64_t(total) & ones(bits);
}

}  // namespace

std::uint64_t oracle(Reduction reduction, std::span<const std::uint64_t> operands) {
  return is_float(reduction.type) ? float_oracle(reduction, operands)
                                  : integer_oracle(reduction, operands);
}

std::uint8_t flags_oracle(Reduction reduction, std::span<const std::uint64_t> operands) {
  mpfr_clear_flags();
  oracle(reduction, operands);
  return std::uint8_t((mpfr_nanflag_p() ? 1 : 0) | (mpfr_overflow_p() ? 2 | 4 : 0) |
                      (mpfr_inexflag_p() ? 4 : 0));
}

std::uint64_t narrowing_oracle(DataType type, std::uint32_t accumulator) {
  return narrowed(type, decode(DataType::Fp32, accumulator));
}

}  // namespace weft::test
