#pragma once

#include "weft/mpi/team.h"
#include "weft/runtime/run_state.h"

/// The operations of hosts, for a trace.
namespace weft::runtime {

/// Call this before the run.
void keep_spans(RunState& run);

/// Every process calls it, and the root's recording gets them all.
void take_spans(RunState& run, mpi::Team& team, results::Recording& recording);

}  // namespace weft::runtime
