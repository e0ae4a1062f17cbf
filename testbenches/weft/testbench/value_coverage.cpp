#include "weft/testbench/value_coverage.h"

#include <fmt/format.h>

#include "weft/testbench/elements.h"
#include "weft/testbench/header_fields.h"

namespace weft::testbench {
namespace {

/// Classifying every lane of a wide beat would cost more than simulating it.
constexpr std::size_t kSampledLanes = 8;

struct Lane {
  Reduction reduction;
  std::vector<std::uint64_t> operands;
  std::uint64_t result = 0;
};

std::string_view class_of(const FloatCodes& codes, std::uint64_t code) {
  const std::uint64_t magnitude = codes.magnitude(code);
  if (magnitude == 0) return code == 0 ? "+0" : "-0";
  if (magnitude < codes.min_normal) return "subnormal";
  if (magnitude <= codes.largest) return magnitude == codes.largest ? "largest" : "normal";
  return std::isnan(codes.value(code)) ? "NaN" : "infinity";
}

/// Notes which way a value is rounded if it lies halfway between two of the type's.
void sample_tie(CoverGroup& group, const FloatCodes& codes, long double exact) {
  if (!std::isfinite(exact) || exact == 0) return;
  const int last_place = std::max(std::ilogb(exact), 1 - codes.bias()) - codes.fraction_bits;
  const long double places = std::fmod(std::ldexp(std::abs(exact), -last_place), 2.0L);
  group.sample("tie rounds down", places == 0.5L);
  group.sample("tie rounds up", places == 1.5L);
}

void sample_float_sum(CoverGroup& group, const FloatCodes& codes, const Lane& lane) {
  const bool narrows = size_of(lane.reduction.type) < sizeof(float);
  const long double largest = codes.value(codes.largest);
  long double sum = codes.value(lane.operands.front());
  for (std::size_t child = 1; child < lane.operands.size(); ++child) {
    const long double addend = codes.value(lane.operands[child]);
    const long double next = sum + addend;
    group.sample("opposite infinities", std::isinf(sum) && sum == -addend);
    if (!std::isfinite(next)) return;
    group.sample("cancellation", next == 0 && sum != 0);
    group.sample("overflow", std::abs(next) > 1.5L * largest);
    if (!narrows && next - sum == addend && next - addend == sum) sample_tie(group, codes, next);
    sum = lane.reduction.type == DataType::Fp64 ? double(next) : float(next);
  }
  if (narrows) sample_tie(group, codes, sum);
}

void sample_float(CoverGroup& group, const Lane& lane) {
  const FloatCodes codes{lane.reduction.type};
  const std::string_view op = name_of(lane.reduction.op);
  group.sample(fmt::format("{} gives {}", op, class_of(codes, lane.result)));
  if (lane.reduction.op == ReduceOp::Sum) return sample_float_sum(group, codes, lane);
  const auto has = [&](std::uint64_t code) {
    return std::find(lane.operands.begin(), lane.operands.end(), code) != lane.operands.end();
  };
  group.sample("+0 against -0", has(0) && has(codes.sign) && codes.magnitude(lane.result) == 0);
}

void sample_integer(CoverGroup& group, const Lane& lane) {
  const std::uint64_t top = sign_bit(lane.reduction.type);
  const std::uint64_t first = lane.operands.front();
  const std::uint64_t last = lane.operands.back();
  if (lane.reduction.op == ReduceOp::Sum) {
    group.sample("sum wraps", (first & last & top) != 0);
  } else if (lane.reduction.op <= ReduceOp::Max) {
    group.sample("top bits differ", ((first ^ last) & top) != 0);
    group.sample("top bits agree", ((first ^ last) & top) == 0 && first != last);
  }
}

}  // namespace

std::vector<CoverGroup> value_groups(const Shape& shape) {
  const bool combines = shape.children > 1;
  std::vector<CoverGroup> groups;
  for (std::size_t code = 0; code < kDataTypeNames.size(); ++code) {
    const auto type = DataType(code);
    CoverGroup& group = groups.emplace_back(fmt::format("{} values", name_of(type)));
    if (!shape.has_type(type)) continue;
    if (!is_float(type)) {
      for (const char* bin : {"sum wraps", "top bits differ", "top bits agree"}) {
        group.add(bin, combines);
      }
      continue;
    }
    const bool has_infinity = FloatCodes{type}.has_infinity;
    for (const char* op : {"sum", "min", "max"}) {
      for (const char* result : {"+0", "-0", "subnormal", "normal", "largest", "NaN"}) {
        group.add(fmt::format("{} gives {}", op, result));
      }
      group.add(fmt::format("{} gives infinity", op), has_infinity);
    }
    for (const char* bin :
         {"tie rounds down", "tie rounds up", "cancellation", "overflow", "+0 against -0"}) {
      group.add(bin, combines);
    }
    group.add("opposite infinities", combines && has_infinity);
  }
  return groups;
}

void sample_values(std::vector<CoverGroup>& groups, const Transaction& transaction) {
  Lane lane{.reduction = reduction_in(transaction.result.header)};
  const DataType type = lane.reduction.type;
  const std::size_t lanes = kBytesField.of(transaction.result.header) / size_of(type);
  for (std::size_t index = 0; index < std::min(lanes, kSampledLanes); ++index) {
    lane.operands.clear();
    for (const PortBeat& beat : transaction.operands) {
      lane.operands.push_back(element_at(beat.data, type, index));
    }
    lane.result = element_at(transaction.result.data, type, index);
    (is_float(type) ? sample_float : sample_integer)(groups[std::size_t(type)], lane);
  }
}

}  // namespace weft::testbench
