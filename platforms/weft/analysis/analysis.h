#pragma once

#include "weft/runtime/outcome.h"

/// Makes results of a run that has ended.
namespace weft::analysis {

/// Checks the run, and says why it took as long as it did.
results::Results conclude(const runtime::Outcome& outcome);

std::vector<results::CounterValue> list_counters(const plan::Scenario& scenario,
                                                 const runtime::ChipStates& chips);
std::vector<results::Bottleneck> list_bottlenecks(const runtime::RunState& run,
                                                  const runtime::ChipStates& chips);

/// The collectives whose buffers must hold a result.
std::vector<std::uint32_t> collectives_with_data(const runtime::RunState& run);

/// What the hosts' software has achieved.
void gather_workload(const runtime::Outcome& outcome, results::Results& results);

/// What the blocks of RTL on links did, with warnings where the plan did not expect it.
void gather_rtl_links(const runtime::Outcome& outcome, results::Results& results);

/// For a run that has finished: adds to `problems` whatever was lost or is wrong.
results::Job summarise_job(const workload::Job& job, const workload::Tally& tally,
                           std::uint64_t gpu_memory);

void check_workload(const runtime::Outcome& outcome, const results::Results& results,
                    std::vector<std::string>& problems);

/// Counts what is left, and adds to `problems` whatever does not add up.
results::Accounting audit(const topology::Graph& graph, const runtime::ChipStates& chips,
                          std::vector<std::string>& problems);

/// The same for the sums alone. A run that finished must also hold nothing.
void check_balance(const results::Accounting& accounting, bool finished,
                   std::vector<std::string>& problems);

/// Who failed and who waits for what, failures first.
std::vector<std::string> explain_stall(const runtime::Outcome& outcome);

/// Names the hosts that faults cut off.
std::vector<std::string> explain_partitions(const runtime::RunState& run);

/// Names the deadlocks and pause storms of a run.
std::vector<results::Incident> find_incidents(const plan::Scenario& scenario,
                                              const runtime::ChipStates& chips, Time finish);

/// What the results say of a collective before it has run.
results::Collective outline_of(const workload::Collective& coll);

}  // namespace weft::analysis
