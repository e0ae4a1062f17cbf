#include "weft/analysis/analysis.h"

namespace weft::analysis {
namespace {

std::optional<results::Job::Times> times_of(const Durations& times) {
  if (times.count() == 0) return std::nullopt;
  return results::Job::Times{times.mean(), times.quantile(0.5), times.quantile(0.99),
                             times.quantile(0.999), times.max()};
}

void add_steps(const workload::Job& job, const workload::Tally& tally, results::Job& result) {
  const auto mean = [&](Uint128 sum) {
    return Time(static_cast<std::int64_t>(sum / job.ranks() / tally.times.count()));
  };
  result.computing = mean(tally.computing);
  result.exposed = mean(tally.exposed);
  if (job.flops_a_token == 0) return;
  results::Job::Training& training = result.training.emplace();
  training.tflops = job.flops_a_token * result.tokens_a_second.value_or(0) / job.ranks() / 1e12;
  std::ranges::transform(tally.exposed_by_axis, training.exposed.begin(), mean);
  training.timeline = tally.timeline;
  std::ranges::sort(training.timeline);
}

}  // namespace

results::Job summarise_job(const workload::Job& job, const workload::Tally& tally,
                           std::uint64_t gpu_memory) {
  results::Job result{job.name,
                      job.kind,
                      job.hosts,
                      job.start,
                      std::string(workload::kMeasureNames[static_cast<std::size_t>(job.measure)]),
                      tally.times.count()};
  if (job.memory > 0)
    result.memory = {job.memory, static_cast<double>(job.memory) / static_cast<double>(gpu_memory)};
  result.times = times_of(tally.times);
  if (!result.times) return result;
  result.finish = tally.last_end;
  const Time span = std::max<Time>(tally.last_end - job.start, 1_ps);
  const auto rate = [&](std::uint64_t count) {
    return static_cast<double>(count) / workload::to_seconds(span);
  };
  if (tally.tokens > 0) result.tokens_a_second = rate(tally.tokens);
  if (job.measure == workload::Measure::Step) add_steps(job, tally, result);
  if (job.measure != workload::Measure::FirstToken) return result;
  result.serving = {times_of(tally.token_times), times_of(tally.request_times),
                    rate(tally.times.count() + tally.token_times.count()),
                    static_cast<double>(tally.batched) / to_ps(span)};
  return result;
}

}  // namespace weft::analysis
