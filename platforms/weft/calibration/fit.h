#pragma once

#include <boost/json/object.hpp>

#include "weft/calibration/estimates.h"

/// Fits the collective library's constants to measured sweeps.
namespace weft::calibration {

struct Sweep {
  readers::NcclSweep log;
  Setup setup;
};

struct Constant {
  std::string key;
  std::string before;
  std::string after;
  double ratio = 1;  ///< after over before

  enum class State : std::uint8_t { Fitted, Given, Untested } state = State::Fitted;
};

/// A point that the fit did not see. Times are in nanoseconds.
struct HeldOut {
  std::size_t sweep = 0;
  Point measured;
  double before = 0;
  double after = 0;
};

struct Fit {
  std::string chip;
  std::vector<Constant> constants;
  std::size_t fitted_points = 0;
  std::vector<HeldOut> held_out;
  std::vector<std::string> warnings;
};

/// The sweeps are of one GPU. Throws InputError if they have too few points, if no constant is
/// free, or if no constants explain them.
Fit fit_constants(const std::vector<Sweep>& sweeps);

/// The sizes of the relative errors at the points left out, of one sweep or of all.
struct Errors {
  std::size_t points = 0;
  double median_before = 0;
  double median_after = 0;
  double max_before = 0;
  double max_after = 0;
};
Errors errors_of(const Fit& fit, std::optional<std::size_t> sweep = std::nullopt);

std::string fit_summary(const Fit& fit, const std::vector<Sweep>& sweeps);
boost::json::object fit_json(const Fit& fit, const std::vector<Sweep>& sweeps);

/// What workload.calibration names.
std::string fit_file(const Fit& fit, const std::vector<Sweep>& sweeps);

}  // namespace weft::calibration
