#pragma once

#include "weft/plan/scenario.h"
#include "weft/report/text/table.h"
#include "weft/results/sweep.h"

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

// The parts of those summaries.

std::string readable_goodput(double gigabits);

/// The rows on the ideal time and the limit.
void add_why(Table& table, const results::Why& why);

/// The rows on the load, the limit and the latency of synthetic traffic.
void add_synthetic(Table& table, const results::Synthetic& traffic, const results::Why& why);

void add_latency(Table& table, const std::vector<results::Hop>& hops);

/// What each of several jobs is, and where it runs.
/// Where a collective's time went, and what a faster network could gain.
std::string split_sentence(Time time, const workload::TimeSplit& split, std::optional<Time> bound);

void add_job_list(Table& table, const plan::Scenario& scenario);

void add_jobs(Table& table, const std::vector<results::Job>& jobs);
void add_collectives(Table& table, const plan::Scenario& scenario,
                     const std::vector<results::Collective>& collectives);

/// What each rank of weft launch sent, and where the time went.
void add_programs(Table& table, const std::vector<results::Program>& programs);

void add_faults(Table& table, const plan::Scenario& scenario, const results::Results& results);

/// The cost of each chip whose memories the scenario sizes, and for weft check, of all by block.
void add_chips(Table& table, const plan::Scenario& scenario);
std::string chips_section(const plan::Scenario& scenario);

/// The rows on the bill of materials.
void add_bill(Table& table, const plan::Scenario& scenario);

/// What weft check says of them.
std::string bill_section(const plan::Scenario& scenario);

// Of a sweep.

/// Rounded, with its unit.
std::string readable_figure(const results::Sweep::Figure& figure, double value);

/// How many times slower than the best group, by the headline figure. Absent if either has none.
std::optional<double> times_slower(const results::Sweep& sweep, const results::Sweep::Group& group);

/// Which group is fastest, by how much, and whether the seeds bear that out.
std::string sweep_finding(const results::Sweep& sweep);

/// For a terminal: the finding, a row for each group, the notes and the failures.
std::string sweep_summary(const results::Sweep& sweep);

}  // namespace weft::report
