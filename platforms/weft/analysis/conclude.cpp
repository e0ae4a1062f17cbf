#include <fmt/format.h>

#include <set>

#include "weft/analysis/analysis.h"
#include "weft/analysis/why.h"
#include "weft/core/quantity.h"

namespace weft::analysis {
namespace {

using results::Results;
using results::Status;

std::uint64_t failed_posted_writes(const runtime::ChipStates& chips) {
  std::uint64_t failed = 0;
  for (const runtime::HostState& host : chips.hosts) {
    for (const runtime::CardState& card : host.cards)
      failed += card.pcie ? card.pcie->failed_writes : 0;
  }
  return failed;
}

std::vector<std::string> failed_checks(const runtime::Outcome& outcome, Results& results) {
  std::vector<std::string> problems;
  if (outcome.is_cut_short) return problems;
  const bool finished = results.status == Status::Complete;
  if (outcome.chips) {
    results.accounting = audit(outcome.run.scenario.graph, *outcome.chips, problems);
    check_balance(results.accounting, finished, problems);
  }
  if (!finished || !outcome.run.scenario.has_workload || outcome.synthetic) return problems;
  // A program may unmap memory that it has registered.
  const bool owns_memory = outcome.chips && !outcome.run.scenario.runs_programs;
  if (const std::uint64_t lost = owns_memory ? failed_posted_writes(*outcome.chips) : 0)
    problems.push_back(fmt::format("memory refused {}", count_of(lost, "posted write")));
  check_workload(outcome, results, problems);
  return problems;
}

void add_problems(Results& results, std::vector<std::string> lines) {
  constexpr std::size_t kMaxLines = 100;
  std::set<std::string> seen;
  std::erase_if(lines, [&seen](const std::string& line) { return !seen.insert(line).second; });
  const std::size_t kept = std::min(lines.size(), kMaxLines);
  results.problems.insert(results.problems.end(), lines.begin(), lines.begin() + kept);
  if (kept < lines.size())
    results.problems.push_back(fmt::format("and {} more", readable_count(lines.size() - kept)));
}

std::vector<std::string> uncorrectable_errors(const runtime::Outcome& outcome) {
  std::vector<std::string> losses;
  if (!outcome.chips) return losses;
  for (std::size_t chip = 0; chip < outcome.chips->switches.size(); ++chip) {
    const auto& counters = outcome.chips->switches[chip].aggregation;
    if (!counters || counters->uncorrectable == 0) continue;
    losses.push_back(fmt::format("{} lost {} to uncorrectable errors in a reduction engine",
                                 outcome.run.scenario.graph.switches[chip].name,
                                 count_of(counters->uncorrectable, "segment")));
  }
  if (!losses.empty()) losses.emplace_back("so a collective failed, and no host took that data");
  return losses;
}

void find_problems(const runtime::Outcome& outcome, Results& results) {
  if (outcome.chips)
    results.incidents = find_incidents(outcome.run.scenario, *outcome.chips, outcome.finish);
  for (const results::Incident& incident : results.incidents) {
    if (!incident.time) results.problems.push_back(incident.description);
  }
  if (results.status != Status::Complete) {
    const std::vector<std::string> losses = uncorrectable_errors(outcome);
    add_problems(results, explain_partitions(outcome.run));
    add_problems(results, losses.empty() ? explain_stall(outcome) : losses);
  }
  const std::vector<std::string> failed = failed_checks(outcome, results);
  if (!failed.empty()) results.status = Status::Failed;
  add_problems(results, failed);
}

/// Saturation and drops are results. Only packets that never leave the fabric are a failure.
void gather_synthetic(const runtime::Outcome& outcome, Results& results) {
  results.synthetic = outcome.synthetic;
  if (!outcome.synthetic || !outcome.chips) return;
  if (outcome.chips->packets_in_use > 0) results.status = Status::Stalled;
  if (outcome.synthetic->has_converged.value_or(true)) return;
  results.caveats.emplace_back(
      "the measurement reached workload.max_packets before it was within workload.tolerance");
}

/// Programs spend most of a run on setting up, so only the time in which they send is explained.
void explain_pace_of_programs(runtime::Outcome outcome, Results& results) {
  Time sending = busiest_link(outcome);
  for (const runtime::HostState& host : outcome.chips.value().hosts) {
    for (const runtime::CardState& card : host.cards)
      sending = std::max<Time>(sending, card.adapter.value().sending_ns * 1_ns);
  }
  outcome.finish = sending;
  const Time finish = std::exchange(results.finish, sending);
  explain_pace(outcome, results);
  results.finish = finish;
  if (outcome.is_cut_short) results.why = {.limits = std::move(results.why.limits)};
}

}  // namespace

Results conclude(const runtime::Outcome& outcome) {
  Results results{.finish = outcome.finish, .flows = outcome.run.flows, .totals = outcome.totals};
  for (const runtime::HostMeasurements& host : outcome.hosts) {
    if (host.software.finished || (outcome.is_cut_short && !host.software.lost_work)) continue;
    results.status =
        std::max(results.status, host.software.lost_work ? Status::Failed : Status::Stalled);
  }
  if (outcome.chips) {
    for (const runtime::SwitchState& chip : outcome.chips->switches)
      results.rtl_cycles += chip.rtl_cycles;
    for (const runtime::HostState& host : outcome.chips->hosts)
      results.rtl_cycles += host.rtl_cycles;
  }
  gather_workload(outcome, results);
  gather_synthetic(outcome, results);
  if (!outcome.rtl_links.empty()) gather_rtl_links(outcome, results);
  if (outcome.failure) {
    results.status = Status::Failed;
    results.problems = {*outcome.failure};  // the run stopped midway, so nothing else would add up
  } else {
    if (outcome.chips) results.bottlenecks = list_bottlenecks(outcome.run, *outcome.chips);
    if (!outcome.is_cut_short || results.status != Status::Complete)
      find_problems(outcome, results);
  }
  outcome.run.scenario.runs_programs ? explain_pace_of_programs(outcome, results)
                                     : explain_pace(outcome, results);
  return results;
}

}  // namespace weft::analysis
