#include <bit>

#include "cosim/either_engine.h"
#include "cosim/rtl_limits.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

const std::int64_t kDepth = rtl_engine_limits().depth;
const std::uint32_t kWidth = rtl_engine_limits().width;
const std::int64_t kSlotBeats = kSlotBytes / kWidth;

std::int64_t edge(std::int64_t cycle) { return cycle * 1000; }

class EngineTiming : public EitherEngine {};
WEFT_TEST_BOTH_ENGINES(EngineTiming);

TEST_P(EngineTiming, AnOperandStartsAtTheFirstEdgeStrictlyAfterItsTime) {
  EngineBench& bench = build(1);
  bench.offer_at(9'999_ps, {.sequence = 0, .bytes = 4});
  bench.offer_at(100_ns, {.sequence = 1, .bytes = 4});
  bench.at(200_ns, [&] { bench.offer({.sequence = 2, .bytes = 4}, 300'001_ps); });
  sc_core::sc_start();
  const std::int64_t latency = 2 + kDepth + 2;
  EXPECT_THAT(bench.result_picos,
              ElementsAre(edge(10 + latency), edge(101 + latency), edge(301 + latency)));
}

TEST_P(EngineTiming, ALateChildPaysOnlyForTheStagesFromItsOwn) {
  EngineBench& bench = build(3);
  for (std::uint32_t late = 0; late < 3; ++late) {
    for (std::uint32_t child = 0; child < 3; ++child) {
      bench.offer_at(late * 1_us + (child == late ? 500_ns : 0_ns),
                     {.sequence = late, .child = child, .bytes = 4});
    }
  }
  sc_core::sc_start();
  EXPECT_THAT(bench.result_picos,
              ElementsAre(edge(501 + 4 + 3 * kDepth), edge(1501 + 4 + 2 * kDepth),
                          edge(2501 + 4 + kDepth)));
}

TEST_P(EngineTiming, OneByteOverABeatCostsACycle) {
  EngineBench& bench = build(1);
  const Reduction bytewise{DataType::Uint8, ReduceOp::Or};
  bench.offer_at(0_ns, {.sequence = 0, .reduction = bytewise, .bytes = kWidth});
  bench.offer_at(100_ns, {.sequence = 1, .reduction = bytewise, .bytes = kWidth + 1});
  sc_core::sc_start();
  EXPECT_THAT(bench.result_picos, ElementsAre(edge(1 + 4 + kDepth), edge(101 + 4 + kDepth + 1)));
}

TEST_P(EngineTiming, FullBuffersDrainAtOneBeatAClockOnceTheLastChildArrives) {
  const std::uint32_t slots = rtl_engine_limits().slots;
  EngineBench& bench = build(3, slots);
  std::vector<std::int64_t> expected;
  for (std::uint32_t sequence = 0; sequence < slots; ++sequence) {
    for (std::uint32_t child = 0; child < 3; ++child) {
      bench.offer_at(child == 1 ? 50_us : 0_us, {sequence, child, {}, kSlotBytes});
    }
    expected.push_back(edge(50'001 + 4 + 2 * kDepth + (sequence + 1) * kSlotBeats - 1));
  }
  sc_core::sc_start();
  EXPECT_EQ(bench.result_picos, expected);
  EXPECT_EQ(bench.engine->slots_in_use(), 0);
}

TEST_P(EngineTiming, ASlotCanBeRefilledFromWithinItsResult) {
  EngineBench& bench = build(1, 1);
  bench.on_result = [&] {
    const std::uint64_t next = bench.results.size();
    if (next < 3) bench.offer({.sequence = next, .bytes = 4}, bench.domain.now());
  };
  bench.offer_at(0_ns, {.bytes = 4});
  sc_core::sc_start();
  const std::int64_t round = 1 + 4 + kDepth;
  EXPECT_THAT(bench.result_picos, ElementsAre(edge(round), edge(2 * round), edge(3 * round)));
}

TEST_P(EngineTiming, TakesOperandsFromOutsideItsDomain) {
  EngineBench& bench = build(1);
  bench.domain.stay_in_step();
  sc_core::sc_start(70, sc_core::SC_NS);
  bench.offer({.bytes = 4}, 70_ns);
  sc_core::sc_start();
  EXPECT_THAT(bench.result_picos, ElementsAre(edge(71 + 4 + kDepth)));
  EXPECT_FALSE(bench.results.at(0).data);
}

TEST_P(EngineTiming, EveryArrivalOrderGivesTheSumInChildOrder) {
  EngineBench& bench = build(4);
  const std::array<float, 4> values = {1e8F, 1, -1e8F, 1};
  std::array<std::uint32_t, 4> order = {0, 1, 2, 3};
  std::uint64_t sequence = 0;
  Time time = 0_ns;
  do {
    for (const std::uint32_t child : order) {
      const Bytes data = pack(DataType::Fp32, {std::bit_cast<std::uint32_t>(values[child])});
      bench.offer_at(time += 100_ns, {sequence, child, {}, 4, payload_of(data)});
    }
    ++sequence;
  } while (std::next_permutation(order.begin(), order.end()));
  sc_core::sc_start();
  ASSERT_EQ(bench.results.size(), 24);
  for (const Segment& result : bench.results) {
    EXPECT_THAT(unpack(DataType::Fp32, result.data.bytes()), ElementsAre(0x3f800000));
  }
}

}  // namespace
}  // namespace weft::test
