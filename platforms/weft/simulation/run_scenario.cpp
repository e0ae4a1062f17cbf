#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "weft/analysis/analysis.h"
#include "weft/core/quantity.h"
#include "weft/cycle/simulate.h"
#include "weft/loose/estimate.h"
#include "weft/loose/simulate.h"
#include "weft/mpi/share.h"
#include "weft/plan/record_list.h"
#include "weft/plan/workload/alone.h"
#include "weft/simulation/forecast.h"
#include "weft/simulation/simulation.h"

namespace weft::simulation {
namespace {

/// A line on standard error that a terminal rewrites in place. A log gets a new one, less often.
class ProgressLine {
 public:
  /// Hooks itself into `options`, which it must outlive. A run with a label shares standard error
  /// with others, so it writes whole lines, and seldom.
  ProgressLine(runtime::RunOptions& options, const std::string& label)
      : prefix_(label.empty() ? "" : label + ": "),
        is_terminal_(label.empty() && isatty(STDERR_FILENO) != 0) {
    options.progress_interval = std::chrono::seconds(is_terminal_ ? 1 : label.empty() ? 5 : 15);
    options.on_progress = [this](const runtime::Progress& progress) { show(progress); };
  }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (is_terminal_ && shown_) std::fputs(kClearLine, stderr);
  }

 private:
  static constexpr const char* kClearLine = "\r\033[K";

  void show(const runtime::Progress& progress) {
    const double elapsed =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const double done = static_cast<double>(progress.delivered_bytes) /
                        static_cast<double>(std::max<std::uint64_t>(progress.expected_bytes, 1));
    const std::string left =
        done > 0.01 ? fmt::format(", about {:.0f} s left", elapsed / done - elapsed) : "";
    fmt::print(stderr, "{}progress: {}{:.0f}% delivered, {} simulated in {:.0f} s{}{}",
               is_terminal_ ? kClearLine : "", prefix_, 100 * done,
               readable_time(progress.simulated), elapsed, left, is_terminal_ ? "" : "\n");
    shown_ = true;
  }

  std::string prefix_;
  bool is_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The scenario in which no other job asks for aggregation trees, if one did. Trees are given out
/// before time 0, so even an idle job would hold its locks and its share of the switches.
std::optional<plan::Scenario> with_trees_to_itself(const plan::Scenario& scenario,
                                                   std::uint32_t job) {
  auto lists = scenario.lists;
  std::vector<plan::Record>& jobs = lists.at(scenario::kJobsKey);
  const auto wants_trees = [](const plan::Record& fields) {
    return std::ranges::count(fields, plan::Record::value_type("algorithm", std::string("sharp"))) >
           0;
  };
  if (!wants_trees(jobs[job]) || std::ranges::count_if(jobs, wants_trees) == 1) return std::nullopt;
  for (std::size_t other = 0; other < jobs.size(); ++other) {
    if (other != job)
      std::erase_if(jobs[other], [](const auto& field) { return field.first == "algorithm"; });
  }
  // Every key keeps its resolved value, so that derived defaults stay those of the shared run.
  scenario::Document document(scenario.name);
  for (const plan::ResolvedKey& entry : scenario.keys) {
    const auto list = lists.find(entry.key);
    document.set(entry.key, list != lists.end() ? plan::list_of(list->second)
                                                : YamlNode{.kind = YamlNode::Kind::Scalar,
                                                           .text = to_text(entry.value)});
  }
  return plan::resolve(document);
}

/// A job's mean time on the same hosts and the same fabric, with the others idle.
std::optional<Time> time_alone(plan::Scenario& scenario, std::uint32_t job,
                               const std::string& label) {
  return mpi::unpack<std::optional<Time>>(in_child_process([&] {
    std::optional<plan::Scenario> unshared = with_trees_to_itself(scenario, job);
    plan::Scenario& alone = unshared ? *unshared : scenario;
    alone.workload.only_job = job;
    alone.settings.nic.carries_payload = false;
    const results::Results results = simulate_with_progress(alone, {}, label);
    const auto& times = results.jobs[job].times;
    const bool is_complete = times && results.status == results::Status::Complete;
    return mpi::pack(is_complete ? std::optional(times->mean) : std::nullopt);
  }));
}

/// By job, if the scenario asks. The jobs are dealt to the processes.
std::vector<std::optional<Time>> times_alone(plan::Scenario& scenario, mpi::Team& team,
                                             const std::string& label) {
  const std::size_t jobs = scenario.workload.jobs.size();
  if (jobs < 2 || !scenario.settings.workload.runs_alone) return {};
  std::vector<std::optional<Time>> times(jobs);
  for (std::uint32_t job = team.process(); job < jobs; job += team.size()) {
    if (scenario.workload.runs(job))
      times[job] =
          time_alone(scenario, job, team.size() > 1 ? "job " + std::to_string(job) : label);
  }
  return mpi::combine_each(team, std::move(times), std::ranges::max);
}

/// What each listed collective of a library would take by itself without one, if it uses the
/// fabric.
void add_bounds(const plan::Scenario& scenario, results::Results& results) {
  constexpr std::size_t kMaxBounds = 16;
  std::optional<plan::Scenario> alone;
  for (std::size_t index = 0; index < std::min(results.collectives.size(), kMaxBounds); ++index) {
    const workload::Collective& coll = scenario.workload.collectives[index];
    if (!results.collectives[index].split || coll.layout.groups() == 1) continue;
    if (!alone) alone = scenario;
    plan::keep_only(*alone, plan::without_library(scenario, coll));
    results.collectives[index].bound = loose::estimate(*alone);
  }
}

std::vector<Time> time_flows(const plan::Scenario& sample) {
  return mpi::unpack<std::vector<Time>>(in_child_process([&] {
    const results::Results results = cycle::simulate(sample, {});
    std::vector<Time> times;
    times.reserve(results.flows.size());
    for (const results::Flow& flow : results.flows) times.push_back(flow.finish.value_or(kNever));
    return mpi::pack(results.status == results::Status::Complete ? times : std::vector<Time>());
  }));
}

results::Results simulate_loosely(const plan::Scenario& scenario,
                                  const runtime::RunOptions& options) {
  if (std::optional<results::Results> results = loose::simulate(scenario, options, time_flows))
    return std::move(*results);
  scenario::Document document = *scenario.document;
  document.set("sim.detail", "cycle", "sim.detail");
  document.erase("sim.packet_budget");
  plan::Scenario detailed = plan::resolve(document);
  detailed.workload.only_job = scenario.workload.only_job;
  results::Results results = cycle::simulate(detailed, options);
  results.detail = {.simulated = results.totals.data_packets};
  return results;
}

/// What the front end's own run has to say.
struct FrontEnd {
  results::Status status{};
  results::FrontEnd figures;
  std::vector<results::Job> jobs;
  std::vector<std::string> problems, caveats;
};

FrontEnd run_front_end(const plan::Scenario& network, const std::string& label) {
  return mpi::unpack<FrontEnd>(in_child_process([&] {
    plan::Scenario own = network;
    const results::Results results = run_scenario(own, {}, label);
    FrontEnd front{results.status,
                   {results.finish, results.totals},
                   results.jobs,
                   results.problems,
                   results.caveats};
    if (front.jobs.size() == 1 && front.jobs[0].times)
      front.jobs[0].mean_alone = front.jobs[0].times->mean;
    return mpi::pack(front);
  }));
}

void add_front_end(const plan::Scenario& scenario, const FrontEnd& front,
                   results::Results& results) {
  results.front_end = front.figures;
  results.finish = std::max(results.finish, front.figures.finish);
  results.status = std::max(results.status, front.status);
  auto next = front.jobs.begin();
  for (std::size_t job = 0; job < results.jobs.size(); ++job) {
    if (scenario.workload.jobs[job].is_elsewhere) results.jobs[job] = *next++;
  }
  for (const std::string& problem : front.problems)
    results.problems.push_back("the front end: " + problem);
  for (const std::string& caveat : front.caveats)
    results.caveats.push_back("the front end: " + caveat);
}

}  // namespace

results::Results simulate_with_progress(const plan::Scenario& scenario, runtime::RunOptions options,
                                        const std::string& label) {
  std::optional<ProgressLine> progress;
  if (options.team->is_root()) progress.emplace(options, label);
  results::Results results = scenario.is_loose() ? simulate_loosely(scenario, options)
                                                 : cycle::simulate(scenario, options);
  add_bounds(scenario, results);
  return results;
}

results::Collective estimate(plan::Scenario scenario) {
  results::Collective result = analysis::outline_of(scenario.workload.collectives.front());
  result.time = loose::estimate(scenario);
  return result;
}

results::Results run_scenario(plan::Scenario& scenario, runtime::RunOptions options,
                              const std::string& label) {
  const std::vector<std::optional<Time>> alone = times_alone(scenario, *options.team, label);
  const std::vector<workload::Job>& jobs = scenario.workload.jobs;
  std::vector<std::vector<results::Job::Forecast::Failures>> failures(jobs.size());
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (jobs[job].campaign && options.team->is_root())
      failures[job] = simulate_failures(scenario, jobs[job]);
  }
  std::optional<FrontEnd> front;
  if (scenario.front_end && options.team->is_root())
    front = run_front_end(*scenario.front_end, label);
  results::Results results = simulate_with_progress(scenario, std::move(options), label);
  for (std::size_t job = 0;
       job < results.jobs.size() && results.status == results::Status::Complete; ++job) {
    results::Job& result = results.jobs[job];
    if (!failures[job].empty())
      result.forecast = forecast(scenario, jobs[job], result.times.value().mean, failures[job]);
  }
  for (std::size_t job = 0; job < std::min(alone.size(), results.jobs.size()); ++job)
    results.jobs[job].mean_alone = alone[job];
  if (front) add_front_end(scenario, *front, results);
  return results;
}

}  // namespace weft::simulation
