#include "weft/reduce/arithmetic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "weft/core/error.h"
#include "weft/core/vector_unit.h"
#include "weft/reduce/formats.h"

namespace weft {
namespace {

static_assert(std::endian::native == std::endian::little);

using Operands = std::span<const std::span<const std::uint8_t>>;
using Result = std::span<std::uint8_t>;

template <class Value>
struct Integer {
  using Element = Value;

  static Value widen(Value value) { return value; }
  static Value narrow(Value value) { return value; }
};

/// Works a block at a time, so that the accumulators stay in the first-level cache and every
/// operand has been read before the result overwrites one.
template <class Format, class Combine>
void fold_blocks(Operands operands, Result result, Combine combine) {
  using Element = typename Format::Element;
  using Wide = decltype(Format::widen(Element{}));
  constexpr std::size_t kBlock = 1024;
  const auto load = [](const std::uint8_t* bytes, std::size_t index) {
    Element element;
    std::memcpy(&element, bytes + index * sizeof element, sizeof element);
    return Format::widen(element);
  };

  std::array<Wide, kBlock> partial;
  for (std::size_t offset = 0; offset < result.size(); offset += kBlock * sizeof(Element)) {
    const std::size_t count = std::min(kBlock, (result.size() - offset) / sizeof(Element));
    const std::uint8_t* const first = operands.front().data() + offset;
    for (std::size_t index = 0; index < count; ++index) partial[index] = load(first, index);
    for (const auto& operand : operands.subspan(1)) {
      const std::uint8_t* const next = operand.data() + offset;
      for (std::size_t index = 0; index < count; ++index)
        partial[index] = static_cast<Wide>(combine(partial[index], load(next, index)));
    }
    std::uint8_t* const out = result.data() + offset;
    for (std::size_t index = 0; index < count; ++index) {
      const Element element = Format::narrow(partial[index]);
      std::memcpy(out + index * sizeof element, &element, sizeof element);
    }
  }
}

template <class Format, class Combine>
void fold(Operands operands, Result result, Combine combine) {
  vectorised([=] { fold_blocks<Format>(operands, result, combine); });
}

template <class Format>
void reduce_floats(ReduceOp op, Operands operands, Result result) {
  using Wide = typename Format::Accumulator;
  using Bits = typename Wide::Element;
  if (op == ReduceOp::Sum)
    return fold<Format>(operands, result, [](Bits a, Bits b) { return Wide::add(a, b); });
  if (op == ReduceOp::Prod)
    return fold<Format>(operands, result, [](Bits a, Bits b) { return Wide::multiply(a, b); });
  fold<Format>(operands, result, [wants_min = op == ReduceOp::Min](Bits a, Bits b) {
    const Bits extreme = formats::choose((Wide::rank(a) < Wide::rank(b)) == wants_min, a, b);
    return formats::choose(Wide::is_nan(a), a, formats::choose(Wide::is_nan(b), b, extreme));
  });
}

template <class Value>
void reduce_integers(ReduceOp op, Operands operands, Result result) {
  using Ordered = Integer<Value>;
  using Wrapping = Integer<std::make_unsigned_t<Value>>;
  switch (op) {
    case ReduceOp::Sum:
    case ReduceOp::Avg:
    case ReduceOp::MulSum:
      return fold<Wrapping>(operands, result, std::plus{});
    case ReduceOp::Min:
      return fold<Ordered>(operands, result, [](Value a, Value b) { return std::min(a, b); });
    case ReduceOp::Max:
      return fold<Ordered>(operands, result, [](Value a, Value b) { return std::max(a, b); });
    case ReduceOp::And:
      return fold<Wrapping>(operands, result, std::bit_and{});
    case ReduceOp::Or:
      return fold<Wrapping>(operands, result, std::bit_or{});
    case ReduceOp::Xor:
      return fold<Wrapping>(operands, result, std::bit_xor{});
    case ReduceOp::Prod:
      return fold<Wrapping>(operands, result,
                            [](std::uint64_t a, std::uint64_t b) { return a * b; });
  }
}

/// In the order of DataType.
constexpr std::array kReducers = {reduce_floats<formats::Fp64>,    reduce_floats<formats::Fp32>,
                                  reduce_floats<formats::Fp16>,    reduce_floats<formats::Bf16>,
                                  reduce_floats<formats::Fp8E4M3>, reduce_floats<formats::Fp8E5M2>,
                                  reduce_integers<std::int8_t>,    reduce_integers<std::int16_t>,
                                  reduce_integers<std::int32_t>,   reduce_integers<std::int64_t>,
                                  reduce_integers<std::uint8_t>,   reduce_integers<std::uint16_t>,
                                  reduce_integers<std::uint32_t>,  reduce_integers<std::uint64_t>};
static_assert(kReducers.size() == kDataTypeNames.size());

}  // namespace

void reduce(Reduction reduction, Operands operands, Result result) {
  if (!reduction.is_defined()) {
    throw ConfigError(fmt::format("{} is for integers, not for {}", name_of(reduction.op),
                                  name_of(reduction.type)));
  }
  const auto fits = [&](const auto& operand) { return operand.size() == result.size(); };
  if (operands.empty() || !std::all_of(operands.begin(), operands.end(), fits) ||
      result.size() % size_of(reduction.type) != 0) {
    throw ConfigError(
        "a reduction needs one or more operands, each of the same whole number of "
        "elements as its result");
  }
  kReducers[std::size_t(reduction.type)](reduction.combining().op, operands, result);
}

}  // namespace weft
