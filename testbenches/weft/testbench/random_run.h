#pragma once

#include "weft/testbench/bench.h"
#include "weft/testbench/coverage.h"
#include "weft/testbench/shared_bench.h"

namespace weft::testbench {

struct RandomRunOptions {
  std::uint64_t seed = 1;
  std::uint64_t min_cycles = 100'000;
  std::uint64_t max_cycles = 2'000'000;  ///< the limit, if a bin is still missed
};

/// Drives random traffic and resets, then drains the design. Throws CheckFailure.
Coverage run_random(Bench& bench, const RandomRunOptions& options);

/// The same for several trees at once, and for the registers.
CoverGroup run_random(SharedBench& bench, const RandomRunOptions& options);

}  // namespace weft::testbench
