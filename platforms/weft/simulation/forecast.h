#pragma once

#include "weft/plan/scenario.h"
#include "weft/results/results.h"

/// The days that a job's campaign takes, with its failures and its checkpoints.
namespace weft::simulation {

/// What each kind of failure costs on this fabric. It forks, so call it before SystemC elaborates.
std::vector<results::Job::Forecast::Failures> simulate_failures(const plan::Scenario& scenario,
                                                                const workload::Job& job);

results::Job::Forecast forecast(const plan::Scenario& scenario, const workload::Job& job, Time step,
                                std::vector<results::Job::Forecast::Failures> failures);

}  // namespace weft::simulation
