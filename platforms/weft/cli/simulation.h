#pragma once

#include "weft/cli/commands.h"
#include "weft/cycle/simulate.h"

namespace weft::cli {

/// Calls `simulate` with the probes that were asked for, prints and writes its results, and returns
/// the exit status. Processes other than the root only simulate.
int simulate_and_report(const plan::Scenario& scenario, const CommonOptions& options,
                        const ProbeOptions& probe_options, mpi::Team& team,
                        const std::function<results::Results(runtime::RunOptions)>& simulate);

}  // namespace weft::cli
