#pragma once

#include "weft/plan/scenario.h"
#include "weft/results/results.h"

namespace weft::report {

/// What `weft run` prints.
std::string run_summary(const plan::Scenario& scenario, const results::Results& results);

/// The comment lines above the table of `weft bench`.
std::string bench_heading(const plan::Scenario& largest);

/// What `weft check` prints: what was read, derived and assumed.
std::string check_summary(const plan::Scenario& scenario);

/// The totals that are not 0, such as "12 trimmed" and "1 pause".
std::vector<std::string> mention_totals(const Totals& totals,
                                        const std::string& after_timeouts = {});

}  // namespace weft::report
