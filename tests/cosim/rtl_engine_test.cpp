#include "weft/cosim/rtl_engine.h"
#include "cosim/rtl_limits.h"

#include <gmock/gmock.h>

#include "reduce/engine_bench.h"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(RtlEngine, RefusesWhatItWasNotBuiltFor) {
  Domain domain("domain");
  const auto expect_refusal = [&](std::uint32_t EngineConfig::*field, const char* option) {
    EngineConfig config = rtl_engine_limits();
    config.trees = built_in_design().trees;
    config.*field *= 2;
    EXPECT_THAT([&] { RtlEngine(option, domain, config).rtl_cycles(); },
                ThrowsMessage<ConfigError>(HasSubstr(option)));
  };
  expect_refusal(&EngineConfig::width, "WEFT_RTL_WIDTH");
  expect_refusal(&EngineConfig::depth, "WEFT_RTL_DEPTH");
  expect_refusal(&EngineConfig::slots, "WEFT_RTL_SLOTS");
  expect_refusal(&EngineConfig::trees, "WEFT_RTL_TREES");
}

TEST(RtlEngine, TheClockStopsWhileNothingCanMove) {
  EngineConfig config = rtl_engine_limits();
  config.children = 2;
  EngineBench bench("bench", make_engine<RtlEngine>, config);
  bench.offer_at(1_ms, {.child = 1, .bytes = 4});
  bench.offer_at(2_ms, {.child = 0, .bytes = 4});
  sc_core::sc_start(500, sc_core::SC_US);
  EXPECT_EQ(bench.engine->rtl_cycles(), 0);
  sc_core::sc_start(1, sc_core::SC_MS);
  EXPECT_EQ(bench.engine->rtl_cycles(), 2);  // into the buffer, and on to its output
  sc_core::sc_start();
  EXPECT_EQ(bench.engine->rtl_cycles(), 2 + 1 + (2 + 2 * config.depth + 2));
  EXPECT_EQ(bench.domain.now().count(), bench.result_picos.at(0));
}

}  // namespace
}  // namespace weft::test
