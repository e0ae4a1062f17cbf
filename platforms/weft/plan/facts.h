#pragma once

#include "weft/plan/scenario.h"

/// What the defaults of windows, timers and thresholds are worked out from.
namespace weft::plan {

/// Once the scenario has its routes.
Scale scale_of(const Scenario& scenario);

/// Once it has its queues too. The result refers to it.
FabricFacts facts_of(const Scenario& scenario, const Scale& scale);

}  // namespace weft::plan
