#pragma once

#include "weft/plan/scenario.h"

/// Variations of a resolved scenario, with which a collective is timed by itself.
namespace weft::plan {

/// The same call with no library, by the algorithm that is nearest to the library's.
workload::Collective without_library(const Scenario& scenario, const workload::Collective& coll);

/// Makes the collective the scenario's whole workload, from time 0.
void keep_only(Scenario& scenario, workload::Collective coll);

/// Gives out memory, tags and queue pairs, after a change to the collectives.
void allocate(Scenario& scenario);

}  // namespace weft::plan
