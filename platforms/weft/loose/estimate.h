#pragma once

#include "weft/plan/scenario.h"

namespace weft::loose {

/// The loose time of a scenario's only collective, as its results would give it. Of a long call it
/// simulates enough loops to fill the pipeline and find its pace, and takes the others to keep that
/// pace.
Time estimate(plan::Scenario& scenario);

/// Where a job calls a library's collective, times that call once by itself. Its calls then move
/// the same data in few messages, and take the library's further time before they start.
void replay_library_calls(plan::Scenario& scenario);

}  // namespace weft::loose
