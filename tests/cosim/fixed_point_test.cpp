#include <gmock/gmock.h>

#include "reduce/samples.h"
#include "weft/cosim/batch_reducer.h"
#include "weft/cosim/designs.h"

// Half of the FP8 lanes sum in fixed point. reduce(), which MPFR checks, sums in FP32.
namespace weft::test {
namespace {

Bytes by_rtl(BatchReducer& rtl, Reduction reduction, const std::vector<Bytes>& operands) {
  const std::vector<std::span<const std::uint8_t>> views(operands.begin(), operands.end());
  Bytes result(operands.front().size());
  rtl.reduce(reduction, views, result);
  return result;
}

// Taking the large operand away again shows how each sum before that was rounded.
TEST(FixedPointLanes, RoundEveryPairBesideALargeOperandAsFp32Does) {
  BatchReducer rtl(built_in_design());
  std::vector<Bytes> pairs = every_byte_pair();
  for (const std::uint8_t large : Bytes{0x5c, 0x67, 0x78, 0x7b, 0xe0, 0xf8, 0xfb}) {
    for (int half = 0; half < 2; ++half) {
      for (Bytes& row : pairs) std::rotate(row.begin(), row.begin() + 4, row.end());
      const std::size_t count = pairs[0].size();
      const std::vector operands{Bytes(count, large), pairs[0], pairs[1],
                                 Bytes(count, large ^ 0x80)};
      ASSERT_TRUE(by_rtl(rtl, {DataType::Fp8E5M2}, operands) ==
                  reduced({DataType::Fp8E5M2}, operands))
          << int{large};
    }
  }
}

// Only with many children do E4M3's sums outgrow FP32, and E5M2's reach the top of the word.
TEST(FixedPointLanes, RoundLongSumsAsFp32Does) {
  BatchReducer rtl(built_in_design());
  RandomStream random(Seed{3});
  for (const auto& [type, largest] :
       {std::pair(DataType::Fp8E4M3, 0x7e), {DataType::Fp8E5M2, 0x7b}}) {
    std::vector operands(256, Bytes(256));
    for (std::size_t child = 0; child < operands.size(); ++child) {
      for (std::size_t lane = 0; lane < operands[child].size(); ++lane) {
        const bool is_large = child < 100 || child >= 156;
        const std::uint64_t sign = is_large ? lane + (child >= 156) : random.next();
        operands[child][lane] =
            std::uint8_t((sign & 1) << 7 | (is_large ? largest : random.below(lane % 64 + 2)));
      }
    }
    EXPECT_EQ(by_rtl(rtl, {type}, operands), reduced({type}, operands));
  }
}

}  // namespace
}  // namespace weft::test
