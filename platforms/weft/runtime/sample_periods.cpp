#include "weft/runtime/sample_periods.h"

#include <numeric>
#include <span>

namespace weft::runtime {
namespace {

using Readings = std::span<const TrafficReading>;

constexpr std::size_t kMinPeriods = plan::SyntheticPlan::kMinPeriods;
constexpr double kStudentsT = 2.07;  // at 95%, for the fewest periods that are measured
constexpr double kMaxDropShare = 0.01;

/// What a figure's value in each period says of its mean.
struct Estimate {
  double mean = 0;
  double margin = 0;
  double drift = 0;  // between the means of the two halves
};

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Estimate estimate_of(std::span<const double> values) {
  if (values.size() < 2) return {};
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const auto count = static_cast<double>(values.size());
  const std::size_t half = values.size() / 2;
  return {mean, kStudentsT * std::sqrt(squares / (count - 1) / count),
          std::abs(mean_of(values.first(half)) - mean_of(values.last(half)))};
}

/// Of how much a count grows in a period.
template <class Count>
Estimate growth_of(Readings readings, Count count) {
  std::vector<double> steps;
  steps.reserve(readings.size());
  for (std::size_t index = 1; index < readings.size(); ++index)
    steps.push_back(static_cast<double>(
        static_cast<std::int64_t>(count(readings[index]) - count(readings[index - 1]))));
  return estimate_of(steps);
}

std::uint64_t in_fabric(const TrafficReading& reading) {
  return reading.counters.sent - reading.counters.accepted - reading.drops;
}

/// What became of the packets that were offered in a period and not accepted.
struct Shortfall {
  explicit Shortfall(Readings readings)
      : queued(growth_of(readings, [](const auto& at) { return at.backlog + in_fabric(at); })),
        buffered(growth_of(readings, in_fabric).mean),
        dropped(growth_of(readings, [](const auto& at) { return at.drops - at.losses; }).mean) {}

  Estimate queued;  // at the sources or in the fabric
  double buffered;  // in the fabric
  double dropped;   // for want of room

  bool queues_grow() const { return queued.mean > 1.5 * queued.margin; }

  /// Queues also grow on their way to a long mean, but ever more slowly. And the throughput changes
  /// once buffers are full, when flow control spreads the congestion.
  bool is_steady() const {
    const double all = queued.mean + dropped;
    return buffered <= all / 10 && queued.drift <= all / 5;
  }
};

results::Synthetic::Latency latency_of(Readings readings, const Durations& all, Time unloaded) {
  std::vector<double> means;
  for (const TrafficReading& reading : readings.subspan(1)) {
    if (reading.latencies.count() > 0) means.push_back(to_ps(reading.latencies.mean()));
  }
  const Uint128 network =
      readings.back().counters.network_picos - readings.front().counters.network_picos;
  return {.mean = all.mean(),
          .margin = Time(std::llround(estimate_of(means).margin)),
          .median = all.quantile(0.5),
          .p99 = all.quantile(0.99),
          .max = all.max(),
          .network = Time(static_cast<std::int64_t>(network / all.count())),
          .wait = std::max(all.mean() - unloaded, 0_ps)};
}

}  // namespace

void SamplePeriods::add(TrafficReading reading) {
  readings_.push_back(std::move(reading));
  const std::size_t periods = readings_.size() - 1;
  if (periods >= kMinPeriods && periods % 8 == 0) {
    const results::Synthetic so_far = evaluate();
    if (so_far.has_converged.value_or(true) || next_ >= plan_.last_end) {
      result_ = so_far;
      next_ = kNever;
      return;
    }
  }
  if (periods == 2 * kMinPeriods) merge_pairs();
  next_ += period_;
}

void SamplePeriods::merge_pairs() {
  for (std::size_t pair = 1; pair <= kMinPeriods; ++pair) {
    readings_[2 * pair].latencies.absorb(readings_[2 * pair - 1].latencies);
    readings_[pair] = std::move(readings_[2 * pair]);
  }
  readings_.resize(kMinPeriods + 1);
  period_ *= 2;
}

results::Synthetic SamplePeriods::evaluate() const {
  const Readings readings = Readings(readings_).subspan(plan_.warm_up ? 0 : readings_.size() / 4);
  const TrafficReading& first = readings.front();
  const TrafficReading& last = readings.back();
  const double seconds = to_ps(period_) / 1e12;
  const double capacity = plan_.bits_per_second * seconds / 8;
  const double offered = plan_.packets_per_second * seconds;
  const auto for_a_port = [&](std::uint64_t TrafficCounters::*field) {
    return growth_of(readings, [field](const auto& at) { return at.counters.*field; }).mean /
           seconds / static_cast<double>(plan_.sources);
  };
  const Estimate bytes = growth_of(readings, [](const auto& at) { return at.counters.wire_bytes; });
  const Shortfall shortfall(readings);
  Durations latencies;
  for (const TrafficReading& reading : readings.subspan(1)) latencies.absorb(reading.latencies);

  results::Synthetic result{
      .offered = plan_.traffic.load,
      .accepted = bytes.mean / capacity,
      .accepted_margin = bytes.margin / capacity,
      .is_saturated = shortfall.queues_grow() || shortfall.dropped > kMaxDropShare * offered,
      .unloaded = plan_.unloaded,
      .packet_time = plan_.packet_time,
      .goodput_gbps = 8 * for_a_port(&TrafficCounters::payload_bytes) / 1e9,
      .packets_per_second = for_a_port(&TrafficCounters::accepted),
      .from = first.time,
      .until = last.time,
      .packets = latencies.count(),
      .drops = last.drops - first.drops};
  if (latencies.count() > 0) result.latency = latency_of(readings, latencies, plan_.unloaded);
  if (!plan_.tolerance) return result;

  const double tolerance = *plan_.tolerance;
  if (result.is_saturated) {
    // At the full link rate, the queues of a perfect switch grow too, and ever more slowly.
    const bool is_at_line_rate = result.accepted >= 1 - tolerance / 2 && result.offered == 1;
    result.has_converged = bytes.margin + bytes.drift <= tolerance / 4 * bytes.mean &&
                           (is_at_line_rate || shortfall.is_steady());
  } else if (result.latency) {
    // The least latency stands for the unloaded one, so unequal paths do not lengthen the run.
    const Time scale = std::max(latencies.mean() - latencies.min(), plan_.packet_time / 10);
    result.has_converged = bytes.margin <= tolerance / 2 * bytes.mean &&
                           to_ps(result.latency->margin) <= tolerance * to_ps(scale);
  } else {
    result.has_converged = true;
  }
  return result;
}

}  // namespace weft::runtime
