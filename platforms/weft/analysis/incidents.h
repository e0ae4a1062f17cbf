#pragma once

#include "weft/runtime/outcome.h"

namespace weft::analysis {

/// Names the deadlocks and pause storms of a run.
std::vector<results::Incident> find_incidents(const plan::Scenario& scenario,
                                              const runtime::ChipStates& chips, Time finish);

}  // namespace weft::analysis
