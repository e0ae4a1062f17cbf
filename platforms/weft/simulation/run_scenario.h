#pragma once

#include "weft/runtime/run_options.h"

namespace weft::simulation {

/// Simulates the scenario once, with the timing that it asks for.
results::Results simulate_with_progress(const plan::Scenario& scenario, runtime::RunOptions options,
                                        const std::string& label = {});

/// Simulates as `weft run` does: each job alone if the scenario asks, and then the whole. `label`
/// names the run in its lines of progress.
results::Results run_scenario(plan::Scenario& scenario, runtime::RunOptions options,
                              const std::string& label = {});

}  // namespace weft::simulation
