#pragma once

#include "weft/plan/resolver.h"

/// Refusals and warnings. None of these changes the scenario.
namespace weft::plan {

/// Refuses a workload that would never finish, or would overflow simulated time.
void check_amount_of_work(const Resolver& resolver);

/// That again, and traffic that has no path.
void check_feasible(Resolver& resolver);

/// Refuses a platform that this machine cannot hold, before its tables are made.
void check_memory(const scenario::Keys& keys, const Scenario& scenario, bool with_linear_tables);

/// Refuses what the transport cannot carry or address.
void check_transport(const scenario::Keys& keys, const Scenario& scenario);

/// Set-ups that run, and that an operator would not want or no real chip has.
void warn_of_misconfiguration(scenario::Keys& keys, Scenario& scenario);

/// Refuses what loose timing does not model, if it is chosen.
void check_loose_timing(scenario::Keys& keys, Scenario& scenario);

bool loose_timing_follows(std::string_view key);

}  // namespace weft::plan
