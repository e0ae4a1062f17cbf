#pragma once

#include "weft/runtime/outcome.h"

namespace weft::analysis {

std::vector<results::CounterValue> list_counters(const plan::Scenario& scenario,
                                                 const runtime::ChipStates& chips);
std::vector<results::Bottleneck> list_bottlenecks(const runtime::RunState& run,
                                                  const runtime::ChipStates& chips);

}  // namespace weft::analysis
