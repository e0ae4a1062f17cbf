#pragma once

#include <boost/json/object.hpp>

#include "weft/calibration/faults.h"

/// Whether a measured sweep is that of a healthy cluster, and if not, which fault fits it.
namespace weft::calibration {

/// Healthy clusters of the same hardware differ by up to 26%, and the model errs by about 10%.
inline constexpr double kHealthyBand = 1.26 * 1.10;

/// Below this size, releases of NCCL pick different protocols, and healthy clusters differ by more.
inline constexpr std::uint64_t kLargeSize = 64_MiB;
inline constexpr double kMiddleSizesBand = 3;

enum class Verdict : std::uint8_t { Healthy, Faulty, Unexplained, Faster, Unknown };

/// How a log compares with one simulated curve. Ratios are measured time over simulated time.
struct Comparison {
  double at_median = 1;
  double at_largest = 1;        ///< the median over the largest sizes
  double misfit = 0;            ///< the root mean square of the ratios' logarithms
  double misfit_in_detail = 0;  ///< the same, over the sizes that were simulated packet by packet
};

struct Hypothesis {
  const Fault* fault;
  std::string form;
  double slowdown = 1;                   ///< that it causes at the largest size
  std::optional<Comparison> comparison;  ///< none if a few sizes already rule it out
  bool fits = false;
};

struct Diagnosis {
  Verdict verdict = Verdict::Unknown;
  const Fault* fault = nullptr;  ///< if the verdict is Faulty
  std::optional<Comparison> healthy;
  double band_at_largest = kHealthyBand;
  std::vector<Hypothesis> hypotheses;  ///< those that fit come first, and the best of them first
  std::string reason;                  ///< if the verdict does not come from the curve
  bool crosses_fabric = false;
  std::vector<std::string> left_out;  ///< keys that the hypotheses do not follow
};

struct Evidence {
  std::vector<Point> points;
  bool shows_sockets = false;        ///< NCCL said that it used them
  std::uint64_t detailed_bytes = 0;  ///< sizes up to this are simulated packet by packet

  /// Each point's healthy time in nanoseconds, if that is known already.
  std::vector<double> simulated;
  bool is_simulated_alike = false;  ///< with the same keys and detail as the faults will be
};

/// Throws InputError if loose timing cannot run the cluster.
Diagnosis diagnose(const Setup& setup, const Evidence& evidence);

/// "healthy", a fault's name, "unexplained", "faster" or "unknown".
std::string_view verdict_name(const Diagnosis& diagnosis);

/// Whole sentences.
std::string verdict_text(const Diagnosis& diagnosis);

boost::json::object diagnosis_json(const Diagnosis& diagnosis);

}  // namespace weft::calibration
