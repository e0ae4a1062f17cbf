#include "weft/workload/collectives/oracle.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

#include "weft/core/vector_unit.h"
#include "weft/workload/seeded_data.h"

namespace weft::workload {
namespace {

constexpr std::uint64_t kBlockBytes = 8_KiB;

template <class T>
T load(const std::uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// A type that the host computes in directly. Inputs hold no zero or NaN for min and max to meet.
template <class T>
struct Native {
  using Value = T;
  static constexpr std::size_t kBytes = sizeof(T);

  Value decode(const std::uint8_t* bytes) const { return load<T>(bytes); }
  Value narrow(Value value) const { return value; }
};

/// A float narrower than FP32, held in FP32.
template <class Bits>
struct Narrow {
  using Value = float;
  static constexpr std::size_t kBytes = sizeof(Bits);

  explicit Narrow(DataType type) : format(format_of(type)), values(std::size_t{1} << 8 * kBytes) {
    const unsigned top = (1U << format.exponent_bits) - 1;
    const unsigned hidden = 1U << format.mantissa_bits;
    min_exponent = 1 - static_cast<int>(top / 2);
    for (unsigned bits = 0; bits < values.size() / 2; ++bits) {
      const unsigned exponent = bits / hidden;
      const unsigned mantissa = bits % hidden + (exponent > 0 ? hidden : 0);
      const int scale = min_exponent + std::max(static_cast<int>(exponent), 1) - 1;
      float value = std::ldexp(static_cast<float>(mantissa), scale - format.mantissa_bits);
      if (type == DataType::Fp8E4M3 ? bits == 0x7f : exponent == top) {
        value = bits % hidden == 0 ? INFINITY : NAN;
      } else {
        largest = value;
      }
      values[bits] = value;
      values[bits + values.size() / 2] = -value;
    }
  }

  Value decode(const std::uint8_t* bytes) const { return values[load<Bits>(bytes)]; }

  // Adding a large enough power of two makes the host round away the bits that do not fit.
  Value narrow(Value value) const {
    const int exponent = static_cast<int>(std::bit_cast<std::uint32_t>(value) >> 23 & 0xff) - 127;
    const int shift = std::max(exponent, min_exponent) - format.mantissa_bits + 52;
    const auto power = std::bit_cast<double>(static_cast<std::uint64_t>(shift + 1023) << 52);
    const auto magnitude = static_cast<float>((std::fabs(double{value}) + power) - power);
    const float overflow = kBytes == 1 ? largest : INFINITY;
    return std::copysign(std::isgreater(magnitude, largest) ? overflow : magnitude, value);
  }

  FloatFormat format;
  std::vector<float> values;
  int min_exponent = 0;
  float largest = 0;
};

template <class T>
T times(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a * b;
  } else {
    return static_cast<T>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
  }
}

template <class T>
void combine(ReduceOp op, std::vector<T>& total, const std::vector<T>& term) {
  const auto apply = [&](auto function) {
    vectorised([&] {
      std::transform(total.begin(), total.end(), term.begin(), total.begin(),
                     [function](T a, T b) { return static_cast<T>(function(a, b)); });
    });
  };
  if (op == ReduceOp::Min) return apply([](T a, T b) { return std::min(a, b); });
  if (op == ReduceOp::Max) return apply([](T a, T b) { return std::max(a, b); });
  if (op == ReduceOp::Prod) return apply([](T a, T b) { return times(a, b); });
  if constexpr (std::is_floating_point_v<T>) {
    apply(std::plus<T>{});
  } else {
    if (op == ReduceOp::And) return apply(std::bit_and<T>{});
    if (op == ReduceOp::Or) return apply(std::bit_or<T>{});
    if (op == ReduceOp::Xor) return apply(std::bit_xor<T>{});
    apply(std::plus<std::make_unsigned_t<T>>{});
  }
}

struct Question {
  Seed inputs;
  Reduction reduction;
  const ReductionOrder& order;
  Extent part;
  std::span<const std::span<const std::uint8_t>> results;
  std::uint64_t input_offset;
  std::uint32_t ranks;
};

/// The order of a reduction names each rank exactly once.
std::uint32_t ranks_in(const ReductionOrder& order) {
  std::int64_t ranks = 0;
  for (const std::vector<ReductionOrder::Term>& terms : order.steps)
    ranks += std::ranges::count(terms, true, &ReductionOrder::Term::is_rank);
  return static_cast<std::uint32_t>(ranks);
}

template <class Type>
std::vector<typename Type::Value> answer(const Type& type, const Question& question, Extent block) {
  using Value = typename Type::Value;
  using Values = std::vector<Value>;
  const ReduceOp op = question.reduction.op;
  std::vector<std::uint8_t> bytes(block.bytes);
  std::vector<Values> steps;
  const auto values_of = [&](ReductionOrder::Term term) {
    if (!term.is_rank) return std::move(steps[term.index]);
    rank_input(question.inputs, term.index, question.reduction).fill(block.address, bytes);
    Values values(block.bytes / Type::kBytes);
    vectorised([&] {
      const std::uint8_t* next = bytes.data();
      for (auto& value : values) value = type.decode(std::exchange(next, next + Type::kBytes));
    });
    if (op == ReduceOp::MulSum || (op == ReduceOp::Avg && std::is_floating_point_v<Value>)) {
      const Value factor = type.narrow(
          static_cast<Value>(op == ReduceOp::Avg ? 1.0 / question.ranks : 1 + term.index % 2));
      for (Value& value : values) value = type.narrow(times(value, factor));
    }
    return values;
  };
  for (const std::vector<ReductionOrder::Term>& terms : question.order.steps) {
    Values total = values_of(terms.front());
    for (std::size_t index = 1; index < terms.size(); ++index)
      combine(op, total, values_of(terms[index]));
    vectorised([&] {
      for (auto& value : total) value = type.narrow(value);
    });
    steps.push_back(std::move(total));
  }
  if constexpr (std::is_integral_v<Value>) {
    using Wide = std::conditional_t<std::is_signed_v<Value>, std::int64_t, std::uint64_t>;
    if (op == ReduceOp::Avg) {
      for (Value& value : steps.back()) value = static_cast<Value>(value / Wide{question.ranks});
    }
  }
  return std::move(steps.back());
}

template <class Type>
std::uint64_t count_wrong_as(const Type& type, const Question& question) {
  using Image = std::array<std::uint8_t, sizeof(typename Type::Value)>;
  const Extent part = question.part;
  std::uint64_t wrong = 0;
  for (std::uint64_t done = 0; done < part.bytes; done += kBlockBytes) {
    const Extent block{part.address + done, std::min(kBlockBytes, part.bytes - done)};
    const auto expected = answer(type, question, {question.input_offset + done, block.bytes});
    const std::uint8_t* previous = nullptr;
    std::uint64_t wrong_in_block = 0;
    for (const std::span<const std::uint8_t> result : question.results) {
      const std::uint8_t* const bytes = &result[block.address];
      if (previous == nullptr || std::memcmp(previous, bytes, block.bytes) != 0) {
        wrong_in_block = 0;
        for (std::size_t index = 0; index < expected.size(); ++index) {
          wrong_in_block += std::bit_cast<Image>(type.decode(bytes + index * Type::kBytes)) !=
                            std::bit_cast<Image>(expected[index]);
        }
      }
      previous = bytes;
      wrong += wrong_in_block;
    }
  }
  return wrong;
}

template <DataType kType, class Bits>
std::uint64_t count_wrong_narrow(const Question& question) {
  static const Narrow<Bits> type(kType);
  return count_wrong_as(type, question);
}

template <class T>
std::uint64_t count_wrong_native(const Question& question) {
  return count_wrong_as(Native<T>{}, question);
}

}  // namespace

ReductionOrder ring_reduction_order(std::uint32_t ranks, std::uint32_t first_rank) {
  ReductionOrder order;
  order.steps.push_back({{true, first_rank}});
  for (std::uint32_t hop = 1; hop < ranks; ++hop)
    order.steps.push_back({{false, hop - 1}, {true, (first_rank + hop) % ranks}});
  return order;
}

std::uint64_t count_wrong(Seed inputs, Reduction reduction, const ReductionOrder& order,
                          Extent part, std::span<const std::span<const std::uint8_t>> results,
                          std::optional<std::uint64_t> input_offset) {
  constexpr std::uint64_t (*kByType[])(const Question&) = {
      count_wrong_native<double>,
      count_wrong_native<float>,
      count_wrong_narrow<DataType::Fp16, std::uint16_t>,
      count_wrong_narrow<DataType::Bf16, std::uint16_t>,
      count_wrong_narrow<DataType::Fp8E4M3, std::uint8_t>,
      count_wrong_narrow<DataType::Fp8E5M2, std::uint8_t>,
      count_wrong_native<std::int8_t>,
      count_wrong_native<std::int16_t>,
      count_wrong_native<std::int32_t>,
      count_wrong_native<std::int64_t>,
      count_wrong_native<std::uint8_t>,
      count_wrong_native<std::uint16_t>,
      count_wrong_native<std::uint32_t>,
      count_wrong_native<std::uint64_t>};
  return kByType[static_cast<std::size_t>(reduction.type)]({inputs, reduction, order, part, results,
                                                            input_offset.value_or(part.address),
                                                            ranks_in(order)});
}

}  // namespace weft::workload
