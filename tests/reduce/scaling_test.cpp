
#include <gmock/gmock.h>

#include <cstdint>
#include <limits>
#include <vector>

#include "weft/reduce/arithmetic.h"

namespace weft::test {
namespace {

template <class T>
std::span<std::uint8_t> raw_bytes(std::vector<T>& values) {
  return {reinterpret_cast<std::uint8_t*>(values.data()), values.size() * sizeof(T)};
}

/// The result when each of `ranks` has the same input.
template <class T>
std::vector<T> over_ranks(Reduction reduction, std::uint32_t ranks, const std::vector<T>& input) {
  std::vector<T> total;
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    std::vector<T> own = input;
    scale_input(reduction, rank, ranks, raw_bytes(own));
    const std::span<const std::uint8_t> operands[] = {raw_bytes(total), raw_bytes(own)};
    if (rank > 0) reduce(reduction, operands, raw_bytes(own));
    total = own;
  }
  scale_result(reduction, ranks, raw_bytes(total));
  return total;
}

TEST(Scaling, AFloatsAverageScalesFirstByARoundedFactor) {
  // 65504, whose sum would overflow.
  EXPECT_THAT(over_ranks<std::uint16_t>({DataType::Fp16, ReduceOp::Avg}, 2, {0x7bff}),
              testing::ElementsAre(0x7bff));
  // A third is 0.34375 in E4M3, and 3 x 0.34375 rounds to 1.
  std::vector<std::uint8_t> values(5000, 0x38);
  values.back() = 0x44;
  scale_input({DataType::Fp8E4M3, ReduceOp::Avg}, 0, 3, values);
  EXPECT_EQ(values[4998], 0x2b);
  EXPECT_EQ(values.back(), 0x38);
}

TEST(Scaling, AnIntegersAverageDividesTheWrappedSumTowardsZero) {
  // The sums are -21, 300 - 256 and 150 - 256.
  EXPECT_THAT(over_ranks<std::int8_t>({DataType::Int8, ReduceOp::Avg}, 3, {-7, 100, 50}),
              testing::ElementsAre(-7, 14, -35));
  EXPECT_THAT(over_ranks<std::uint8_t>({DataType::Uint8, ReduceOp::Avg}, 3, {50}),
              testing::ElementsAre(50));
  constexpr std::int64_t kHalf = std::numeric_limits<std::int64_t>::min() / 2;
  EXPECT_THAT(over_ranks<std::int64_t>({DataType::Int64, ReduceOp::Avg}, 2, {kHalf}),
              testing::ElementsAre(kHalf));
}

TEST(Scaling, ProductsWrapOrRoundAndMulsumDoublesOddRanks) {
  EXPECT_THAT(over_ranks<std::int16_t>({DataType::Int16, ReduceOp::Prod}, 3, {-3, 41}),
              testing::ElementsAre(-27, 68921 - 65536));
  EXPECT_THAT(over_ranks<float>({DataType::Fp32, ReduceOp::Prod}, 3, {-1.5F}),
              testing::ElementsAre(-3.375F));
  EXPECT_THAT(over_ranks<double>({DataType::Fp64, ReduceOp::MulSum}, 3, {1.5}),
              testing::ElementsAre(6));
}

}  // namespace
}  // namespace weft::test
