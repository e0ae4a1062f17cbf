#pragma once

#include "weft/runtime/outcome.h"

namespace weft::analysis {

/// Counts what is left, and adds to `problems` whatever does not add up.
results::Accounting audit(const topology::Graph& graph, const runtime::ChipStates& chips,
                          std::vector<std::string>& problems);

/// The same for the sums alone. A run that finished must also hold nothing.
void check_balance(const results::Accounting& accounting, bool finished,
                   std::vector<std::string>& problems);

/// Who failed and who waits for what, failures first.
std::vector<std::string> explain_stall(const runtime::Outcome& outcome);

}  // namespace weft::analysis
