#pragma once

#include "weft/results/sweep.h"

namespace weft::report {

/// Quoted where CSV needs it, and with an apostrophe before anything a spreadsheet would run.
std::string csv_text(std::string_view text);

std::string flows_csv(const results::Results& results);
std::string counters_csv(const results::Results& results);

/// A row for each point.
std::string sweep_csv(const results::Sweep& sweep);

/// A row for each group.
std::string summary_csv(const results::Sweep& sweep);

}  // namespace weft::report
