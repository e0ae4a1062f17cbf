#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include <set>

#include "weft/workload/collectives/oracle.h"
#include "weft/workload/operation_graph.h"
#include "weft/workload/seeded_data.h"
#include "weft/workload/workload.h"

namespace weft::workload {
namespace {

TEST(OperationGraph, AnOperationWaitsForAllThatItFollows) {
  OperationGraph graph;
  const OperationId first = graph.add(Sleep{});
  const OperationId second = graph.add(Sleep{});
  const OperationId joined = graph.add(Sleep{}, {first, second});
  EXPECT_EQ(graph.take_ready(), first);
  EXPECT_EQ(graph.take_ready(), second);
  graph.finish(second);
  EXPECT_EQ(graph.take_ready(), std::nullopt);
  graph.finish(first);
  EXPECT_EQ(graph.take_ready(), joined);
  EXPECT_EQ(graph.size(), 1U);
}

TEST(Patterns, APermutationUsesEachHostOnceAndNoneTalksToItself) {
  for (std::uint32_t hosts = 2; hosts < 40; ++hosts) {
    std::set<std::uint32_t> destinations;
    for (const Flow& flow : permutation(hosts, 1, Seed{hosts})) {
      EXPECT_NE(flow.source, flow.destination);
      destinations.insert(flow.destination);
    }
    EXPECT_EQ(destinations.size(), hosts);
  }
}

template <class T>
std::vector<T> input(std::uint32_t rank, Reduction reduction, std::size_t count) {
  std::vector<T> values(count);
  rank_input(Seed{1}, rank, reduction)
      .fill(0, {reinterpret_cast<std::uint8_t*>(values.data()), count * sizeof(T)});
  return values;
}

template <class T>
std::uint64_t wrong_in(const std::vector<T>& result, Reduction reduction,
                       const ReductionOrder& order) {
  const std::span<const std::uint8_t> bytes(reinterpret_cast<const std::uint8_t*>(result.data()),
                                            result.size() * sizeof(T));
  const std::span<const std::uint8_t> ranks[] = {bytes, bytes};
  return count_wrong(Seed{1}, reduction, order, {0, bytes.size()}, ranks);
}

TEST(SeededData, AProductOfManyRanksStillShowsEachOne) {
  const Reduction floats{DataType::Fp32, ReduceOp::Prod};
  std::vector<float> product(64, 1);
  for (std::uint32_t rank = 0; rank < 1000; ++rank) {
    const std::vector<float> factors = input<float>(rank, floats, product.size());
    for (std::size_t index = 0; index < product.size(); ++index) product[index] *= factors[index];
  }
  for (const float value : product) EXPECT_NEAR(std::abs(value), 1, 0.1);
  EXPECT_EQ(wrong_in(product, floats, ring_reduction_order(1000, 0)), 0U);
  EXPECT_GT(wrong_in(product, floats, ring_reduction_order(999, 0)), 120U);
  for (const auto factor : input<std::uint8_t>(0, {DataType::Uint8, ReduceOp::Prod}, 64))
    EXPECT_EQ(factor % 2, 1);
}

TEST(SeededData, AnyPartIsTheSameAsThatPartOfTheWhole) {
  const SeededData data(Seed{4});
  std::vector<std::uint8_t> whole(64);
  data.fill(0, whole);
  for (std::size_t offset = 0; offset < 20; ++offset) {
    for (std::size_t size = 0; size < 30; ++size) {
      std::vector<std::uint8_t> part(size);
      data.fill(offset, part);
      ASSERT_TRUE(std::equal(part.begin(), part.end(), whole.begin() + offset));
    }
  }
}

TEST(Oracle, AcceptsTheRightOrderAndCountsEveryWrongElement) {
  constexpr std::size_t kCount = 5000;
  const auto a = input<float>(0, {}, kCount);
  const auto b = input<float>(1, {}, kCount);
  const auto c = input<float>(2, {}, kCount);
  std::vector<float> sums(kCount);
  for (std::size_t index = 0; index < kCount; ++index) {
    ASSERT_TRUE(std::abs(a[index]) >= 0.125F && std::abs(a[index]) < 2);
    sums[index] = (b[index] + c[index]) + a[index];
  }
  EXPECT_EQ(wrong_in(sums, {}, ring_reduction_order(3, 1)), 0U);
  EXPECT_GT(wrong_in(sums, {}, ring_reduction_order(3, 0)),
            kCount / 10);  // the data shows the order
  sums[4321] = std::nextafter(sums[4321], 9.0F);
  EXPECT_EQ(wrong_in(sums, {}, ring_reduction_order(3, 1)), 2U);  // once on each rank
}

TEST(Oracle, NarrowsOnceForEachStep) {
  constexpr std::size_t kCount = 5000;
  constexpr Reduction kBf16{DataType::Bf16};
  std::vector<float> totals(kCount);
  for (std::uint32_t rank = 0; rank < 3; ++rank) {
    const auto values = input<std::uint16_t>(rank, kBf16, kCount);
    for (std::size_t index = 0; index < kCount; ++index) {
      totals[index] += std::bit_cast<float>(std::uint32_t{values[index]} << 16);
    }
  }
  std::vector<std::uint16_t> narrowed;
  for (const float total : totals) {
    const auto bits = std::bit_cast<std::uint32_t>(total);
    narrowed.push_back(static_cast<std::uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16));
  }
  EXPECT_EQ(wrong_in(narrowed, kBf16, ReductionOrder{{{{true, 0}, {true, 1}, {true, 2}}}}), 0U);
  EXPECT_GT(wrong_in(narrowed, kBf16, ring_reduction_order(3, 0)), kCount / 10);
}

}  // namespace
}  // namespace weft::workload
