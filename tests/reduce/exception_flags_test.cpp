#include "weft/reduce/exception_flags.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "reduce/oracle.h"
#include "reduce/samples.h"

namespace weft::test {
namespace {

std::uint8_t flags_of(Reduction reduction, const Elements& elements) {
  std::vector<Bytes> operands;
  for (const std::uint64_t element : elements) operands.push_back(pack(reduction.type, {element}));
  const std::vector<std::span<const std::uint8_t>> views(operands.begin(), operands.end());
  return exception_flags(reduction, views);
}

TEST(ExceptionFlags, FollowIeee754OnKnownCases) {
  EXPECT_EQ(flags_of({DataType::Fp16}, {0x3c00, 0x3c00}), 0);
  EXPECT_EQ(flags_of({DataType::Fp16}, {0x7c00, 0xfc00}), kInvalid);
  EXPECT_EQ(flags_of({DataType::Fp16}, {0x7bff, 0x7bff}), kOverflow | kInexact);
  EXPECT_EQ(flags_of({DataType::Fp32}, {0x3f800000, 1}), kInexact);
  EXPECT_EQ(flags_of({DataType::Fp8E4M3}, {0x7e, 0x58}), kInexact);  // 448 + 16 ties to 448
  EXPECT_EQ(flags_of({DataType::Fp8E4M3}, {0x7e, 0x59}), kOverflow | kInexact);
}

TEST(ExceptionFlags, MatchMpfrOnAwkwardSamples) {
  RandomStream random(Seed{5});
  for (const Reduction reduction : every_reduction()) {
    Elements column(3);
    for (int sample = 0; sample < 3000; ++sample) {
      std::uint64_t previous = 0;
      for (std::uint64_t& element : column)
        previous = element = awkward_element(random, reduction.type, previous);
      ASSERT_EQ(flags_of(reduction, column), flags_oracle(reduction, column)) << fmt::format(
          "{} {} of {:x}", name_of(reduction.type), name_of(reduction.op), fmt::join(column, " "));
    }
  }
}

}  // namespace
}  // namespace weft::test
