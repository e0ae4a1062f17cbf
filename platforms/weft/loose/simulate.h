#pragma once

#include "weft/loose/transients.h"
#include "weft/runtime/run_options.h"

namespace weft::loose {

/// Runs the scenario as bursts. One that is over its budget of packets has samples timed by
/// `time_flows`. For one within it, there are no results if it needs the cycle models, as they can
/// then run all of it.
std::optional<results::Results> simulate(plan::Scenario scenario,
                                         const runtime::RunOptions& options,
                                         const TimeFlows& time_flows);

}  // namespace weft::loose
