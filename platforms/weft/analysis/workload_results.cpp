#include <fmt/format.h>

#include <set>

#include "weft/analysis/analysis.h"
#include "weft/analysis/why.h"
#include "weft/core/quantity.h"
#include "weft/workload/collectives/methods.h"

namespace weft::analysis {
namespace {

using workload::Collective;

bool fell_back(const runtime::RunState& run, const Collective& coll) {
  return coll.fallback && run.collectives[*coll.fallback].first_join != kNever;
}

/// The collective that ran the last call, which is the fallback if a tree was lost.
std::uint32_t last_of(const runtime::RunState& run, std::uint32_t index) {
  const Collective& asked = run.scenario.workload.collectives[index];
  return fell_back(run, asked) ? asked.fallback.value() : index;
}

/// The first call's split, fitted to the mean time. Calls back to back hide or add launch time
/// first.
workload::TimeSplit split_of(workload::TimeSplit split, const Collective& coll, Time time) {
  const Time moving = split.total() - split.launch;
  split.launch = std::min(std::max(time - moving, std::min(split.launch, coll.kernel_time)), time);
  const double share = moving > 0_ps ? to_ps(time - split.launch) / to_ps(moving) : 0;
  for (Time* const part : {&split.gpu, &split.proxy, &split.nvlink, &split.fabric, &split.cpu})
    *part = scaled(*part, share);
  (split.cpu > 0_ps ? split.cpu : split.launch) += time - split.total();
  return split;
}

results::Collective summarise(const runtime::Outcome& outcome, std::uint32_t index) {
  const runtime::RunState& run = outcome.run;
  const workload::Workload& work = run.scenario.workload;
  const std::uint32_t last = last_of(run, index);
  const Collective& coll = work.collectives[last];
  const runtime::RunState::Calls& calls = run.collectives[index];
  results::Collective result = outline_of(coll);
  result.calls = calls.tally.times.count();
  if (coll.job < work.job_names.size() && !work.job_names[coll.job].empty())
    result.job = work.job_names[coll.job];
  if (calls.first_join != kNever) result.start = calls.first_join;
  result.time = calls.time_of(work.collectives[index]);
  if (result.time && last == index) {
    if (const auto split = calls.path.split()) result.split = split_of(*split, coll, *result.time);
  }
  if (const auto verdict = outcome.data.find(last); verdict != outcome.data.end()) {
    result.wrong = verdict->second.wrong;
    result.digest = verdict->second.digest;
  }
  return result;
}

void announce_fallbacks(const runtime::RunState& run, results::Results& results) {
  const workload::Workload& work = run.scenario.workload;
  std::set<std::string> warned;
  for (const Collective& coll : work.collectives) {
    if (!fell_back(run, coll)) continue;
    const Time time = run.scenario.tree_lost_at(coll);
    const std::string text =
        fmt::format("at {} the {} on {} lost its aggregation tree, and fell back from {} to {}",
                    readable_time(time), coll.kind->name, count_of(coll.ranks(), "rank"),
                    coll.algorithm->name, work.collectives[coll.fallback.value()].algorithm->name);
    if (warned.insert(text).second) results.fallbacks.push_back(text);
  }
}

/// The bytes that aggregation trees deliver to hosts. They are unknown if a tree was lost.
std::optional<std::uint64_t> bytes_from_trees(const runtime::RunState& run) {
  std::uint64_t bytes = 0;
  for (std::size_t index = 0; index < run.collectives.size(); ++index) {
    const Collective& coll = run.scenario.workload.collectives[index];
    if (fell_back(run, coll)) return std::nullopt;
    if (!coll.offloads.empty())
      bytes += method_of(coll).bytes_from_trees(coll) * run.collectives[index].tally.times.count();
  }
  return bytes;
}

}  // namespace

results::Collective outline_of(const Collective& coll) {
  results::Collective result{.kind = std::string(coll.kind->name),
                             .algorithm = std::string(coll.algorithm->name),
                             .ranks = coll.ranks(),
                             .bytes = coll.bytes,
                             .bus_factor = coll.kind->bus_factor(coll.ranks()),
                             .description = describe(coll)};
  if (!coll.offloads.empty()) result.tree = coll.offloads.front().tree_kind();
  if (coll.kind->has_data()) result.type = name_of(coll.reduction.type);
  if (coll.kind->reduces) result.op = name_of(coll.reduction.op);
  result.library = workload::kLibraryNames[static_cast<std::size_t>(coll.library)];
  result.channels = coll.channels;
  if (coll.algorithm == &workload::kDeepEp) result.library = result.algorithm;
  if (result.library != "none") {
    result.variant = coll.variant;
    result.protocol = coll.protocol;
  }
  return result;
}

std::vector<std::uint32_t> collectives_with_data(const runtime::RunState& run) {
  std::vector<std::uint32_t> indices;
  if (!run.scenario.settings.nic.carries_payload) return indices;
  for (std::uint32_t index = 0; index < run.collectives.size(); ++index) {
    const Collective& coll = run.scenario.workload.collectives[index];
    // DeepEP's routing is drawn as counts of tokens, so it has no elements to check.
    if (coll.algorithm == &workload::kDeepEp) continue;
    if (coll.calls > 0 && (coll.is_listed || run.collectives[index].tally.times.count() > 0))
      indices.push_back(last_of(run, index));
  }
  return indices;
}

void gather_workload(const runtime::Outcome& outcome, results::Results& results) {
  const runtime::RunState& run = outcome.run;
  const workload::Workload& work = run.scenario.workload;
  for (std::uint32_t index = 0; index < work.collectives.size(); ++index) {
    if (run.is_reported(index)) results.collectives.push_back(summarise(outcome, index));
  }
  for (std::size_t index = 0; index < work.jobs.size(); ++index)
    results.jobs.push_back(summarise_job(work.jobs[index], run.jobs[index],
                                         run.scenario.settings.software.rates.memory));
  announce_fallbacks(run, results);
}

void check_workload(const runtime::Outcome& outcome, const results::Results& results,
                    std::vector<std::string>& problems) {
  const runtime::RunState& run = outcome.run;
  const std::optional<std::uint64_t> from_trees = bytes_from_trees(run);
  if (from_trees && !run.scenario.runs_programs &&
      results.totals.delivered_bytes != run.bytes_due + *from_trees) {
    problems.push_back(fmt::format("{} reached memory, where the workload moves {}{}",
                                   count_of(results.totals.delivered_bytes, "byte"),
                                   readable_count(run.bytes_due + *from_trees),
                                   run.scenario.transport().is_reliable
                                       ? ""
                                       : "; this transport does not resend what is dropped"));
  }
  for (std::uint32_t host = 0; host < outcome.hosts.size(); ++host) {
    if (const std::uint64_t wrong = outcome.hosts[host].wrong_flow_bytes) {
      problems.push_back(
          fmt::format("{} received {}", run.host_name(host), count_of(wrong, "wrong byte")));
    }
  }
  for (const results::Collective& collective : results.collectives) {
    if (const std::uint64_t wrong = collective.wrong.value_or(0)) {
      problems.push_back(fmt::format("the {} has {}", collective.kind,
                                     count_of(wrong, "wrong or missing element")));
    }
  }
}

}  // namespace weft::analysis
