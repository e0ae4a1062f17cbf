#include "weft/calibration/health.h"

#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

namespace weft::calibration {
namespace {

constexpr std::size_t kSpreadSizes = 12;
constexpr std::size_t kLargestSizes = 3;

// Loose timing leaves out what packets cost, so small calls are simulated in full where that is
// cheap.
constexpr std::uint64_t kMaxDetailedBytes = 64_MiB;  // of all ranks together
constexpr std::uint32_t kMaxDetailedRanks = 64;

/// A fault must account for the bandwidth as closely as one healthy cluster does for another.
constexpr double kFaultBand = 1.26;

// Inside the healthy band, a fault is named only if the log follows its curve far more closely than
// real clusters follow any. A few neighbouring sizes do that by chance more easily.
constexpr double kCloseMisfit = 0.03;
constexpr double kCloseMisfitOfFewSizes = 0.01;
constexpr double kCloserBy = 2.5;
constexpr double kNegligibleMisfit = 0.01;

bool is_within(double ratio, double band) { return ratio <= band && ratio >= 1 / band; }

/// Some sizes of a log, with the healthy cluster's times.
class Sample {
 public:
  Sample(const Setup& setup, const Evidence& evidence, std::uint32_t ranks)
      : detailed_bytes_(
            evidence.is_quick || ranks > kMaxDetailedRanks ? 0 : kMaxDetailedBytes / ranks) {
    const std::vector<Point>& all = evidence.points;
    const std::vector<double>& simulated = evidence.simulated;
    std::set<std::size_t> chosen;
    for (const std::size_t index : spread(all.size(), kSpreadSizes)) chosen.insert(index);
    for (std::size_t back = 1; back <= std::min(kLargestSizes, all.size()); ++back) {
      if (8 * all[all.size() - back].bytes <= all.back().bytes) break;
      chosen.insert(all.size() - back);
      largest_ = back;
    }
    std::vector<Query> queries;
    for (const std::size_t index : chosen) {
      points.push_back(all[index]);
      queries.push_back(query(setup, points.size() - 1));
      if (!simulated.empty()) simulated_.push_back(simulated[index]);
    }
    estimated = estimate_all(queries);
    if (simulated.empty()) simulated_ = estimated;
  }

  Query query(const Setup& setup, std::size_t index) const {
    return {&setup, points[index].bytes, points[index].bytes <= detailed_bytes_};
  }

  /// Measured over simulated. A fault scales the simulated time as it does the estimate, so that
  /// the estimate's own error cancels.
  double ratio(std::size_t index, double estimate) const {
    return points[index].nanoseconds / simulated_[index] * estimated[index] / estimate;
  }

  Comparison compare(const std::vector<double>& estimates) const {
    std::vector<double> ratios;
    double squares = 0;
    for (std::size_t index = 0; index < points.size(); ++index)
      squares += std::pow(std::log(ratios.emplace_back(ratio(index, estimates[index]))), 2);
    std::vector<double> last(ratios.end() - static_cast<std::ptrdiff_t>(largest_), ratios.end());
    using boost::math::statistics::median;
    return {median(ratios), median(last), std::sqrt(squares / static_cast<double>(points.size()))};
  }

  double band_at_largest() const {
    return points.back().bytes < kLargeSize ? kMiddleSizesBand : kHealthyBand;
  }

  double close_misfit() const {
    if (points.size() < 3) return 0;
    return points.back().bytes / points.front().bytes >= 64 ? kCloseMisfit : kCloseMisfitOfFewSizes;
  }

  std::vector<Point> points;
  std::vector<double> estimated;

 private:
  std::uint64_t detailed_bytes_;
  std::vector<double> simulated_;
  std::size_t largest_ = 1;
};

bool is_slow(const Comparison& healthy) {
  return std::max(healthy.at_median, healthy.at_largest) > kHealthyBand;
}

bool explains(const Comparison& fault, const Comparison& healthy, const Sample& sample) {
  if (!is_slow(healthy))
    return fault.misfit <= sample.close_misfit() && fault.misfit * kCloserBy <= healthy.misfit;
  // Any fault lessens a slow log's excess. Unless the bandwidth is low, it must remove most of it.
  const bool removes_excess = healthy.at_largest > sample.band_at_largest()
                                  ? fault.misfit < healthy.misfit
                                  : fault.misfit * kCloserBy <= healthy.misfit;
  return removes_excess && is_within(fault.at_largest, kFaultBand) &&
         is_within(fault.at_median, kHealthyBand);
}

/// Tries the two ends of the curve first, and the rest only if those leave the fault possible.
std::vector<Hypothesis> test_faults(const std::vector<FaultySetup>& faults, const Sample& sample,
                                    const Comparison& healthy) {
  const std::size_t count = sample.points.size();
  std::vector<Query> queries;
  for (const FaultySetup& each : faults) {
    queries.push_back(sample.query(each.setup, 0));
    queries.push_back(sample.query(each.setup, count - 1));
  }
  const std::vector<double> ends = estimate_all(queries);

  std::vector<Hypothesis> hypotheses;
  for (const FaultySetup& each : faults) {
    const double first = ends[2 * hypotheses.size()];
    const double last = ends[2 * hypotheses.size() + 1];
    Hypothesis& hypothesis =
        hypotheses.emplace_back(Hypothesis{each.fault, each.form, last / sample.estimated.back()});
    const double at_last = sample.ratio(count - 1, last);
    const bool is_possible =
        is_slow(healthy) ? is_within(at_last, kFaultBand * kFaultBand)
                         : std::hypot(std::log(sample.ratio(0, first)), std::log(at_last)) <=
                               sample.close_misfit() * std::sqrt(count);
    if (!is_possible) continue;
    queries.clear();
    for (std::size_t index = 1; index + 1 < count; ++index)
      queries.push_back(sample.query(each.setup, index));
    std::vector<double> curve = estimate_all(queries);
    if (count > 1) curve.insert(curve.begin(), first);
    curve.push_back(last);
    hypothesis.comparison = sample.compare(curve);
    hypothesis.fits = explains(*hypothesis.comparison, healthy, sample);
  }
  std::ranges::stable_sort(hypotheses, {}, [](const Hypothesis& each) {
    return std::pair(!each.fits, each.fits ? each.comparison.value().misfit : 0);
  });
  return hypotheses;
}

}  // namespace

Diagnosis diagnose(const Setup& setup, const Evidence& evidence) {
  const std::vector<Point>& points = evidence.points;
  const plan::Scenario largest = setup.at(points.back().bytes);
  Diagnosis diagnosis{.crosses_fabric = crosses_fabric(largest), .left_out = setup.dropped};
  if (evidence.shows_sockets && diagnosis.crosses_fabric && !largest.transport().runs_on_cores) {
    diagnosis.verdict = Verdict::Faulty;
    diagnosis.fault = &kSockets;
    diagnosis.reason = "NCCL says so in the log";
    return diagnosis;
  }
  const Sample sample(setup, evidence, largest.workload.collectives.front().ranks());
  const Comparison healthy = diagnosis.healthy.emplace(sample.compare(sample.estimated));
  diagnosis.band_at_largest = sample.band_at_largest();
  if (healthy.at_largest < 1 / kHealthyBand) {
    diagnosis.verdict = Verdict::Faster;
    return diagnosis;
  }
  if (healthy.misfit > kNegligibleMisfit)
    diagnosis.hypotheses =
        test_faults(with_each_fault(setup, points.back().bytes), sample, healthy);
  if (!diagnosis.hypotheses.empty() && diagnosis.hypotheses.front().fits) {
    diagnosis.verdict = Verdict::Faulty;
    diagnosis.fault = diagnosis.hypotheses.front().fault;
  } else {
    const bool is_in_band =
        healthy.at_median <= kHealthyBand && healthy.at_largest <= diagnosis.band_at_largest;
    diagnosis.verdict = is_in_band ? Verdict::Healthy : Verdict::Unexplained;
  }
  return diagnosis;
}

}  // namespace weft::calibration
