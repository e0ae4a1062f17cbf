#include <deque>

#include "cosim/either_engine.h"
#include "weft/reduce/error_injector.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Sharing : public EitherEngine {};

// Both trees have every operand in at edge 5: four beats each, one after the other on each port.
TEST_P(Sharing, TreesTakeTurnsABeatEach) {
  EngineBench& bench = build(2, 4, 2);
  const std::uint32_t bytes = 4 * bench.engine->config().width;
  for (const std::uint32_t tree : {0, 1}) {
    bench.offer_at(0_ns, {.child = 0, .bytes = bytes, .tree = tree});
    bench.offer_at(0_ns, {.child = 1, .bytes = bytes, .tree = 1 - tree});
  }
  sc_core::sc_start();
  const std::int64_t first = 5 + 2 + 2 * bench.engine->config().depth + 2;
  EXPECT_THAT(bench.result_picos, ElementsAre((first + 6) * 1000, (first + 7) * 1000));
  EXPECT_EQ(bench.results.at(0).tree, 0);
}

TEST_P(Sharing, ATreeThatLacksAnOperandHoldsUpNoOther) {
  EngineBench& bench = build(2, 4, 2);
  for (const std::uint64_t sequence : {0, 1, 2, 3})
    bench.offer_at(0_ns, {.sequence = sequence, .child = 0, .bytes = 4});
  for (const std::uint32_t child : {0, 1})
    bench.offer_at(100_ns, {.child = child, .bytes = 4, .tree = 1});
  sc_core::sc_start();
  EXPECT_THAT(bench.result_picos,
              ElementsAre((101 + 2 + 2 * bench.engine->config().depth + 2) * 1000));
  EXPECT_EQ(bench.engine->slots_in_use(), 4);
}

TEST_P(Sharing, RefusesATreeThatItDoesNotHave) {
  EngineBench& bench = build(2, 4, 2);
  bench.offer_at(0_ns, {.bytes = 4, .tree = 2});
  EXPECT_ANY_THROW(sc_core::sc_start());
}

WEFT_TEST_BOTH_ENGINES(Sharing);

/// Four trees' children send at random, as their slots allow. One child of tree 2 starts late.
class FourTrees {
 public:
  static constexpr std::uint32_t kSegments = 40;
  static constexpr Time kStall = 20_us;

  FourTrees(const std::string& name, const EngineFactory& make, Seed seed)
      : bench(name.c_str(), make, config_for(seed)), seed_(seed) {
    for (std::uint32_t tree = 0; tree < 4; ++tree) {
      for (std::uint32_t child = 0; child < bench.engine->config().children; ++child)
        send_later(tree, child, 0, tree == 2 && child == 1 ? kStall : 0_ps);
    }
    bench.on_result = [this] { ++done_[bench.results.back().tree]; };
  }

  EngineBench bench;

 private:
  static EngineConfig config_for(Seed seed) {
    RandomStream random(seed);
    EngineConfig config = rtl_engine_limits();
    config.clock = kGigahertz;
    config.slots = std::uint32_t(1 + random.below(6));
    config.children = std::uint32_t(2 + random.below(4));
    config.trees = 4;
    return config;
  }

  void send_later(std::uint32_t tree, std::uint32_t child, std::uint64_t sequence, Time after) {
    RandomStream random(seed_ / tree / child / sequence / after.count());
    const Time time = after + Time(1 + random.below(30'000));
    bench.at(time, [=, this] {
      const bool has_slot = sequence < done_[tree] + bench.engine->config().slots;
      if (has_slot) bench.offer(operand(tree, child, sequence), time);
      if (sequence + has_slot < kSegments) send_later(tree, child, sequence + has_slot, time);
    });
  }

  Segment operand(std::uint32_t tree, std::uint32_t child, std::uint64_t sequence) const {
    RandomStream random(seed_ / tree / sequence);
    const std::vector<Reduction> reductions = every_reduction();
    const Reduction reduction = reductions[random.below(reductions.size())];
    const std::size_t elements = 1 + random.below(2048 / size_of(reduction.type));
    const Bytes data = awkward_operands(random, reduction.type, child + 1, elements).back();
    Segment segment{sequence, child, reduction, std::uint32_t(data.size()), payload_of(data), tree};
    ErrorInjector{seed_ / tree, 0.1, 0.02}.damage(segment, bench.engine->config());
    return segment;
  }

  Seed seed_;
  std::array<std::uint64_t, 4> done_{};
};

TEST(FourTreesOneStalled, ModelAndRtlAgreeToTheCycle) {
  std::deque<FourTrees> runs;
  for (const std::uint64_t seed : {1, 2, 3}) {
    runs.emplace_back("model" + std::to_string(seed), make_engine<ModelEngine>, Seed{seed});
    runs.emplace_back("rtl" + std::to_string(seed), make_engine<RtlEngine>, Seed{seed});
  }
  sc_core::sc_start();
  for (std::size_t run = 0; run < runs.size(); run += 2) {
    const EngineBench& model = runs[run].bench;
    const EngineBench& rtl = runs[run + 1].bench;
    ASSERT_EQ(rtl.results.size(), 4 * FourTrees::kSegments);
    ASSERT_EQ(rtl.result_picos, model.result_picos);
    for (std::size_t index = 0; index < rtl.results.size(); ++index) {
      const Segment& result = rtl.results[index];
      const Segment& wanted = model.results[index];
      ASSERT_EQ(result.tree, wanted.tree);
      ASSERT_EQ(result.error, wanted.error);
      ASSERT_EQ(result.status & (kCorrected | kUncorrectable), wanted.status);
      ASSERT_TRUE(std::ranges::equal(result.data.bytes(), wanted.data.bytes()));
      EXPECT_EQ(rtl.result_picos[index] > FourTrees::kStall.count(), result.tree == 2);
    }
  }
}

}  // namespace
}  // namespace weft::test
