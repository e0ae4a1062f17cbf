#pragma once

#include <gmock/gmock.h>

#include "cosim/rtl_limits.h"
#include "reduce/engine_bench.h"
#include "weft/cosim/rtl_engine.h"
#include "weft/reduce/model_engine.h"

namespace weft::test {

/// A case that runs once on each engine, at the RTL's width and depth.
class EitherEngine : public testing::TestWithParam<std::string> {
 protected:
  static EngineConfig config_for(std::uint32_t children, std::uint32_t slots,
                                 std::uint32_t trees = 1) {
    EngineConfig config = rtl_engine_limits();
    config.clock = kGigahertz;
    config.children = children;
    config.slots = slots;
    config.trees = trees;
    return config;
  }

  EngineBench& build(std::uint32_t children, std::uint32_t slots = 4, std::uint32_t trees = 1) {
    bench_ = std::make_unique<EngineBench>(
        "bench", GetParam() == "rtl" ? make_engine<RtlEngine> : make_engine<ModelEngine>,
        config_for(children, slots, trees));
    return *bench_;
  }

 private:
  std::unique_ptr<EngineBench> bench_;
};

}  // namespace weft::test

#define WEFT_TEST_BOTH_ENGINES(suite)                                \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("model", "rtl"), \
                           [](const auto& engine) { return engine.param; })
