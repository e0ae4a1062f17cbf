#include "weft/calibration/health.h"

#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

namespace weft::calibration {
namespace {

constexpr std::size_t kSpreadSizes = 12;
constexpr std::size_t kLargestSizes = 3;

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
  Sample(const Setup& setup, const Evidence& evidence) : detailed_bytes_(evidence.detailed_bytes) {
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
    estimated = evidence.is_simulated_alike ? simulated_ : estimate_all(queries);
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
    ratios.reserve(points.size());
    for (std::size_t index = 0; index < points.size(); ++index)
      ratios.push_back(ratio(index, estimates[index]));
    std::vector<double> last(ratios.end() - static_cast<std::ptrdiff_t>(largest_), ratios.end());
    using boost::math::statistics::median;
    return {median(ratios), median(last), misfit(estimates, points.size()),
            misfit(estimates, detailed())};
  }

  /// Over the first `count` sizes. Those that the curve does not reach yet are taken to fit.
  double misfit(const std::vector<double>& curve, std::size_t count) const {
    double squares = 0;
    for (std::size_t index = 0; index < std::min(count, curve.size()); ++index)
      squares += std::pow(std::log(ratio(index, curve[index])), 2);
    return count > 0 ? std::sqrt(squares / static_cast<double>(count)) : 0;
  }

  /// How many sizes are simulated packet by packet, if they are enough to judge by alone.
  std::size_t detailed() const {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(
        points, [this](const Point& point) { return point.bytes <= detailed_bytes_; }));
    return count >= kSpreadSizes / 2 ? count : 0;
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
  if (!is_slow(healthy)) {
    // A fault can change NCCL's choice for the better, so even a quick log may show one. But that
    // takes a far closer fit.
    if (std::max(healthy.at_median, healthy.at_largest) <= 1 + kNegligibleMisfit)
      return fault.misfit * kCloserBy * kCloserBy <= healthy.misfit &&
             fault.misfit <= sample.close_misfit();
    // An estimate can miss a few percent that queues cost, so the detailed sizes may decide alone.
    const bool fits_in_detail = healthy.misfit_in_detail > kNegligibleMisfit &&
                                fault.misfit_in_detail <= kCloseMisfitOfFewSizes &&
                                fault.misfit_in_detail * kCloserBy <= healthy.misfit_in_detail;
    return fits_in_detail ||
           (fault.misfit <= sample.close_misfit() && fault.misfit * kCloserBy <= healthy.misfit);
  }
  // Any fault lessens a slow log's excess. Unless the bandwidth is low, it must remove most of it.
  const bool removes_excess = healthy.at_largest > sample.band_at_largest()
                                  ? fault.misfit < healthy.misfit
                                  : fault.misfit * kCloserBy <= healthy.misfit;
  return removes_excess && is_within(fault.at_largest, kFaultBand) &&
         is_within(fault.at_median, kHealthyBand);
}

/// Each fault's curve, from the cheap sizes up. A curve ends where the fault can no longer fit.
std::vector<std::vector<double>> trace_curves(const std::vector<FaultySetup>& faults,
                                              const std::vector<double>& at_largest,
                                              const Sample& sample, const Comparison& healthy) {
  const std::size_t last = sample.points.size() - 1;
  const auto is_possible = [&](std::size_t fault, const std::vector<double>& curve) {
    if (is_slow(healthy))
      return is_within(sample.ratio(last, at_largest[fault]), kFaultBand * kFaultBand);
    const bool may_fit = sample.misfit(curve, last + 1) <= sample.close_misfit() ||
                         (sample.detailed() > 0 &&
                          sample.misfit(curve, sample.detailed()) <= kCloseMisfitOfFewSizes);
    return may_fit && is_within(sample.ratio(last, at_largest[fault]), kFaultBand);
  };
  std::vector<std::vector<double>> curves(faults.size());
  for (std::size_t index = 0; index <= last; ++index) {
    std::vector<Query> queries;
    std::vector<std::size_t> asked;
    for (std::size_t fault = 0; fault < faults.size(); ++fault) {
      if (!is_possible(fault, curves[fault])) continue;
      const Query query = sample.query(faults[fault].setup, index);
      if (index == last && !query.moves_packets) {
        curves[fault].push_back(at_largest[fault]);
      } else {
        queries.push_back(query);
        asked.push_back(fault);
      }
    }
    const std::vector<double> times = estimate_all(queries);
    for (std::size_t place = 0; place < asked.size(); ++place)
      curves[asked[place]].push_back(times[place]);
  }
  return curves;
}

std::vector<Hypothesis> test_faults(const Setup& setup, const Sample& sample,
                                    const Comparison& healthy) {
  const std::uint64_t largest = sample.points.back().bytes;
  const std::vector<FaultySetup> faults = with_each_fault(setup, largest);
  if (faults.empty()) return {};
  std::vector<Query> queries;
  queries.reserve(faults.size() + 1);
  for (const FaultySetup& each : faults) queries.push_back({&each.setup, largest});
  queries.push_back({&setup, largest});
  const std::vector<double> at_largest = estimate_all(queries);
  const std::vector<std::vector<double>> curves = trace_curves(faults, at_largest, sample, healthy);

  std::vector<Hypothesis> hypotheses;
  for (std::size_t index = 0; index < faults.size(); ++index) {
    Hypothesis& hypothesis = hypotheses.emplace_back(
        Hypothesis{faults[index].fault, faults[index].form, at_largest[index] / at_largest.back()});
    if (curves[index].size() < sample.points.size()) continue;
    hypothesis.fits =
        explains(hypothesis.comparison.emplace(sample.compare(curves[index])), healthy, sample);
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
  const Sample sample(setup, evidence);
  const Comparison healthy = diagnosis.healthy.emplace(sample.compare(sample.estimated));
  diagnosis.band_at_largest = sample.band_at_largest();
  if (healthy.at_largest < 1 / kHealthyBand) {
    diagnosis.verdict = Verdict::Faster;
    return diagnosis;
  }
  if (healthy.misfit > kNegligibleMisfit)
    diagnosis.hypotheses = test_faults(setup, sample, healthy);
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
