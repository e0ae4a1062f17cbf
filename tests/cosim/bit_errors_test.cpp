#include "cosim/either_engine.h"

namespace weft::test {
namespace {

constexpr std::uint8_t kWordBits = BitErrors::kWordBits;

/// Two children each send a beat of random bytes for each case, and one of the two is damaged.
class BitErrorsInABuffer : public EitherEngine {
 protected:
  void run(const std::vector<BitErrors>& cases) {
    EngineBench& bench = build(2, 1);
    RandomStream random(Seed{9});
    const auto send = [&] {
      const std::uint64_t sequence = sums.size();
      if (sequence == cases.size()) return;
      Bytes& sum = sums.emplace_back(width);
      for (const std::uint32_t child : {0, 1}) {
        Bytes data(width);
        for (std::uint32_t at = 0; at < width; ++at)
          sum[at] += data[at] = std::uint8_t(random.next());
        bench.offer({.sequence = sequence,
                     .child = child,
                     .reduction = {DataType::Uint8},
                     .bytes = width,
                     .data = payload_of(data),
                     .bit_errors = sequence % 2 == child ? cases[sequence] : BitErrors{}},
                    bench.domain.now());
      }
    };
    bench.on_result = send;
    bench.at(0_ns, send);
    sc_core::sc_start();
    results = bench.results;
    ASSERT_EQ(results.size(), cases.size());
  }

  const std::uint32_t width = rtl_engine_limits().width;
  const std::uint16_t header_word = std::uint16_t(width / 8);
  std::vector<Bytes> sums;
  std::vector<Segment> results;
};

TEST_P(BitErrorsInABuffer, EverySingleOneIsCorrected) {
  std::vector<BitErrors> cases;
  for (std::uint16_t word = 0; word <= header_word; ++word) {
    for (std::uint8_t bit = 0; bit < kWordBits; ++bit) cases.push_back({1, {bit}, word});
  }
  run(cases);
  for (const Segment& result : results) {
    ASSERT_FALSE(result.error) << result.sequence;
    ASSERT_EQ(result.status, kCorrected) << result.sequence;
    ASSERT_TRUE(std::ranges::equal(result.data.bytes(), sums[result.sequence])) << result.sequence;
  }
}

TEST_P(BitErrorsInABuffer, EveryPairInAWordIsAnErrorWithNoData) {
  std::vector<BitErrors> cases;
  for (std::uint8_t high = 0; high < kWordBits; ++high) {
    for (std::uint8_t low = 0; low < high; ++low) {
      cases.push_back({2, {low, high}, std::uint16_t(cases.size() / 2 % header_word)});
      cases.push_back({2, {low, high}, header_word});
    }
  }
  run(cases);
  for (const Segment& result : results) {
    ASSERT_TRUE(result.error) << result.sequence;
    ASSERT_EQ(result.status, kUncorrectable) << result.sequence;
    ASSERT_THAT(result.data.bytes(), testing::Each(0));
  }
}

WEFT_TEST_BOTH_ENGINES(BitErrorsInABuffer);

}  // namespace
}  // namespace weft::test
