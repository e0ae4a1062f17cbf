#include <fmt/format.h>

#include <cmath>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/report/text/summary.h"

namespace weft::report {
namespace {

using results::Job;

std::string spread_of(const Job::Times& times) {
  return fmt::format("median {}, p99 {}, most {}", readable_time(times.median),
                     readable_time(times.p99), readable_time(times.max));
}

std::string exposed_by_axis(const Job::Training& training) {
  std::vector<std::string> parts;
  for (std::size_t axis = 0; axis < training.exposed.size(); ++axis) {
    if (training.exposed[axis] > 0_ps)
      parts.push_back(
          fmt::format("{} {}", workload::kAxisNames[axis], readable_time(training.exposed[axis])));
  }
  return parts.empty() ? "" : fmt::format(": {}", fmt::join(parts, ", "));
}

std::string forecast_sentence(const Job::Forecast& forecast) {
  if (!forecast.days)
    return fmt::format("{:.4g} days of steps, but it fails too often to finish",
                       forecast.days_of_steps);
  std::vector<std::string> failures;
  failures.reserve(forecast.failures.size());
  for (const Job::Forecast::Failures& each : forecast.failures) {
    failures.push_back(
        fmt::format("{} {:.3g} ({})", each.kind, each.count,
                    each.recovery ? readable_time(*each.recovery) + " each" : "restart"));
  }
  return fmt::format("{:.4g} days to train, of which {:.4g} are steps. Failures: {}",
                     *forecast.days, forecast.days_of_steps, fmt::join(failures, ", "));
}

void add_job(Table& table, const Job& job, std::string heading) {
  const auto add = [&](const std::string& text) { table.add({std::exchange(heading, ""), text}); };
  const auto whole = [](double number) { return readable_count(std::llround(number)); };
  const std::string what = job.name_of_time();
  if (!job.times) return add("no " + what + " was measured");
  const Time mean = job.times->mean;
  add(job.count == 1 ? fmt::format("{} {}", what, readable_time(mean))
                     : fmt::format("{} mean {} of {}; {}", what, readable_time(mean),
                                   readable_count(job.count), spread_of(*job.times)));
  if (job.computing && job.exposed) {
    add(fmt::format("a rank's step: compute {}, exposed communication {} ({:.1f}%){}",
                    readable_time(*job.computing), readable_time(*job.exposed),
                    mean > 0_ps ? 100 * to_ns(*job.exposed) / to_ns(mean) : 0,
                    job.training ? exposed_by_axis(*job.training) : ""));
  }
  if (job.serving && job.serving->token)
    add(fmt::format("time per token mean {}; {}", readable_time(job.serving->token->mean),
                    spread_of(*job.serving->token)));
  if (job.tokens_a_second && job.serving)
    add(fmt::format("{} prompt and {} output tokens a second", whole(*job.tokens_a_second),
                    whole(job.serving->output_tokens_a_second)));
  if (job.tokens_a_second && job.training && job.memory) {
    add(fmt::format(
        "{} tokens a second; a GPU achieves {:.4g} TFLOP/s, and needs {} ({:.0f}% of its memory)",
        whole(*job.tokens_a_second), job.training->tflops, readable_size(job.memory->bytes),
        100 * job.memory->share));
  }
  if (job.forecast) add(forecast_sentence(*job.forecast));
  if (const auto slowdown = job.slowdown())
    add(fmt::format("{:.3f} times its mean alone, {}", *slowdown,
                    readable_time(job.mean_alone.value())));
}

}  // namespace

void add_jobs(Table& table, const std::vector<results::Job>& jobs) {
  for (const results::Job& job : jobs)
    add_job(table, job, jobs.size() == 1 ? "Job" : quote(job.name));
}

}  // namespace weft::report
