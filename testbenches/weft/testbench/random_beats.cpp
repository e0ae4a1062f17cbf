#include "weft/testbench/random_beats.h"

#include "weft/reduce/error_injector.h"
#include "weft/testbench/elements.h"
#include "weft/testbench/header_fields.h"

namespace weft::testbench {
namespace {

constexpr std::size_t kFloatTypes = std::size_t(DataType::Int8);

std::uint64_t one_of(RandomStream& random, std::initializer_list<std::uint64_t> choices) {
  return choices.begin()[random.below(choices.size())];
}

/// Runs of ones and lone bits, which make ties, sticky bits and long carries.
std::uint64_t pattern(RandomStream& random, std::uint64_t bits) {
  const std::uint64_t lone = std::uint64_t{1} << random.below(bits);
  const std::uint64_t run = low_bits(random.below(bits + 1));
  return low_bits(bits) & one_of(random, {0, ~std::uint64_t{0}, lone, ~lone, run, ~run, run ^ lone,
                                          lone | (run + 1), random.next(), random.next()});
}

std::uint64_t float_against(RandomStream& random, const FloatCodes& codes, std::uint64_t other) {
  const std::uint64_t fraction = pattern(random, codes.fraction_bits);
  const std::uint64_t corner =
      one_of(random, {0, 0, 1, codes.min_normal - 1, codes.min_normal, codes.largest,
                      codes.largest + 1, (codes.largest + 1) | fraction});
  const std::uint64_t exponent = codes.magnitude(other) >> codes.fraction_bits;
  const std::uint64_t below = std::min(exponent, random.below(codes.fraction_bits + 5));
  const std::uint64_t overlapping = (exponent - below) << codes.fraction_bits | fraction;
  const std::uint64_t anywhere =
      pattern(random, codes.exponent_bits) << codes.fraction_bits | fraction;
  const std::uint64_t magnitude =
      one_of(random, {corner, corner, other, other + random.below(5) - 2, overlapping, overlapping,
                      overlapping, anywhere, anywhere});
  return codes.magnitude(magnitude) | (random.chance(0.5) ? codes.sign : 0);
}

std::uint64_t element_against(RandomStream& random, DataType type, std::uint64_t other) {
  if (is_float(type)) return float_against(random, FloatCodes{type}, other);
  const std::uint64_t bits = 8 * std::uint64_t{size_of(type)};
  return low_bits(bits) & one_of(random, {pattern(random, bits), pattern(random, bits),
                                          other ^ pattern(random, bits), 0 - other});
}

/// An element that leaves the result as it is, once `other` has been or will be combined.
std::uint64_t bystander(Reduction reduction, std::uint64_t other) {
  if (reduction.op != ReduceOp::Sum && reduction.op != ReduceOp::Xor) return other;
  return is_float(reduction.type) ? sign_bit(reduction.type) : 0;
}

// With many children, NaN and the largest operand would hide the rest. So in half of the lanes
// only two children matter.
void fill_lane(RandomStream& random, Reduction reduction, std::size_t lane,
               std::vector<PortBeat>& beats) {
  const bool all_matter = random.chance(0.5);
  const std::size_t one = random.below(beats.size());
  const std::size_t another = (one + 1 + random.below(beats.size() - 1)) % beats.size();
  const std::uint32_t size = size_of(reduction.type);
  std::uint64_t latest = element_against(random, reduction.type, random.next());
  for (std::size_t child = 0; child < beats.size(); ++child) {
    const bool matters = all_matter || child == one || child == another;
    const std::uint64_t element = matters ? latest : bystander(reduction, latest);
    std::memcpy(&beats[child].data[lane * size], &element, size);
    if (matters && (all_matter || child < std::max(one, another))) {
      latest = element_against(random, reduction.type, latest);
    }
  }
}

// Taking the first operand away again shows how the sums in between were rounded.
void cancel_first(RandomStream& random, DataType type, std::size_t lane,
                  std::vector<PortBeat>& beats) {
  const FloatCodes codes{type};
  const std::uint64_t large = codes.largest - random.below(codes.largest / 4);
  const std::uint64_t sign = random.chance(0.5) ? codes.sign : 0;
  for (std::size_t child = 0; child < beats.size(); ++child) {
    const std::uint64_t small = random.below(codes.largest / 2) | (random.next() & codes.sign);
    const std::uint64_t element = child == 0                  ? large | sign
                                  : child + 1 == beats.size() ? large | (sign ^ codes.sign)
                                                              : small;
    std::memcpy(&beats[child].data[lane * size_of(type)], &element, size_of(type));
  }
}

Reduction random_reduction(RandomStream& random) {
  // Most of the logic is in floating-point sums.
  if (random.chance(0.4)) return {DataType(random.below(kFloatTypes)), ReduceOp::Sum};
  while (true) {
    const Reduction reduction{DataType(random.below(kDataTypeNames.size())),
                              ReduceOp(random.below(kReduceOpNames.size()))};
    if (reduction.is_defined()) return reduction;
  }
}

std::uint32_t random_header(RandomStream& random, const Shape& shape) {
  Reduction reduction = random_reduction(random);
  while (!shape.has_type(reduction.type) && random.chance(0.95))
    reduction = random_reduction(random);
  const std::uint64_t lanes = shape.width / size_of(reduction.type);
  const std::uint64_t elements = one_of(random, {1, 1 + random.below(lanes), lanes, lanes});
  std::uint32_t header = std::uint32_t(random.next()) & ~kErrorField.mask();
  header = kTypeField.with(header, std::uint64_t(reduction.type));
  header = kOpField.with(header, std::uint64_t(reduction.op));
  return kBytesField.with(header, elements * size_of(reduction.type));
}

/// Changes one field until the header is malformed, often by the least that will do.
std::uint32_t malformed(RandomStream& random, std::uint32_t header, std::uint32_t width) {
  while (true) {
    const std::uint64_t size = size_of(reduction_in(header).type);
    const std::uint64_t bytes =
        one_of(random, {0, width + size, random.below(width), size * random.next()});
    const auto changed = std::uint32_t(one_of(
        random, {kTypeField.with(header, random.next()), kOpField.with(header, random.next()),
                 kBytesField.with(header, bytes), kBytesField.with(header, bytes),
                 kErrorField.with(header, random.below(2))}));
    if (fault_in(changed, width)) return changed;
  }
}

}  // namespace

std::vector<PortBeat> random_beats(RandomStream& random, const Shape& shape) {
  const std::uint32_t header = random_header(random, shape);
  std::vector<PortBeat> beats(shape.children, {header, Bytes(shape.width)});
  for (PortBeat& beat : beats) {
    for (std::uint32_t offset = 0; offset < shape.width; offset += sizeof(std::uint64_t)) {
      const std::uint64_t noise = random.next();
      std::memcpy(&beat.data[offset], &noise, sizeof noise);
    }
  }
  const Reduction reduction = reduction_in(header);
  const std::size_t size = size_of(reduction.type);
  const std::size_t lanes = kBytesField.of(header) / size;
  const bool cancels = is_float(reduction.type) && shape.children > 2 && random.chance(0.1);
  // A beat's flags are those of any lane, so some beats have only one that can raise them.
  const bool has_one_lane = shape.ports.status && random.chance(0.3);
  const std::size_t chosen = random.below(lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (cancels) {
      cancel_first(random, reduction.type, lane, beats);
    } else if (!has_one_lane || lane == chosen) {
      fill_lane(random, reduction, lane, beats);
    } else {
      for (PortBeat& beat : beats) std::fill_n(&beat.data[lane * size], size, 0);
    }
  }
  for (PortBeat& beat : beats) {
    if (!shape.ports.flip || !random.chance(0.15 / shape.children)) continue;
    beat.bit_errors = random_bit_errors(random, random.chance(0.7) ? 1 : 2, shape.width);
  }

  if (random.chance(0.08)) {
    const std::uint32_t bad = malformed(random, header, shape.width);
    for (PortBeat& beat : beats) beat.header = bad;
  } else if (random.chance(0.06)) {
    const HeaderField& field = kHeaderFields[random.below(kHeaderFields.size())];
    const std::uint32_t flip = 1U << (field.low_bit + random.below(field.bits));
    beats[random.below(beats.size())].header ^= flip;
  }
  return beats;
}

}  // namespace weft::testbench
