#pragma once

#include "weft/cli/bench/bench_setup.h"

namespace weft::cli {

/// `weft bench --against`. Returns the exit status.
int bench_against(BenchSetup setup, const BenchOptions& bench, const CommonOptions& options);

}  // namespace weft::cli
