#include "weft/calibration/fit.h"

#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <deque>

#include "weft/calibration/least_squares.h"
#include "weft/scenario/calibration_file.h"

namespace weft::calibration {
namespace {

constexpr std::size_t kMinPoints = 6;
constexpr std::size_t kHeldOutEvery = 3;

// An estimate's cost grows with its ranks, so the points fitted have about this many ranks in all.
constexpr std::size_t kRankBudget = 768;
constexpr std::size_t kMinFitted = 12;
constexpr std::size_t kMinFittedPerSweep = 4;
constexpr std::size_t kMaxFittedPerSweep = 22;

constexpr double kNoise = 0.05;        // between runs on one cluster
constexpr double kDoubt = 0.4;         // of the logarithm of a preset's constant
constexpr double kMaxFactor = 8;       // by which a constant may move
constexpr double kWorthOfASweep = 12;  // its points err together, so they count as at most so many
constexpr double kMaxMedianError = 0.26;

struct Sampled {
  std::size_t sweep;
  Point point;
};

/// Leaves out a size that took far longer than the next, as the first size after a warm-up may.
std::vector<Point> steady_points(const std::vector<Point>& points) {
  std::vector<Point> steady;
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (index + 1 == points.size() ||
        points[index].nanoseconds <= 1.5 * points[index + 1].nanoseconds)
      steady.push_back(points[index]);
  }
  return steady;
}

/// Returns the points to fit and the points to test on. The largest size is always one to fit.
std::pair<std::vector<Sampled>, std::vector<Sampled>> choose_points(
    const std::vector<Sweep>& sweeps) {
  std::vector<Sampled> chosen[2];
  std::size_t total = 0;
  for (std::size_t sweep = 0; sweep < sweeps.size(); ++sweep) {
    const std::vector<Point> points = steady_points(sweeps[sweep].log.points);
    total += points.size();
    std::vector<Point> parts[2];
    for (std::size_t index = 0; index < points.size(); ++index)
      parts[(points.size() - 1 - index) % kHeldOutEvery == 1 ? 1 : 0].push_back(points[index]);
    const std::size_t quota =
        std::clamp(kRankBudget / sweeps.size() / sweeps[sweep].log.ranks,
                   std::max(kMinFittedPerSweep, kMinFitted / sweeps.size()), kMaxFittedPerSweep);
    for (const std::size_t part : {0, 1}) {
      for (const std::size_t index :
           spread(parts[part].size(), part == 0 ? quota : kMaxFittedPerSweep))
        chosen[part].push_back({sweep, parts[part][index]});
    }
  }
  if (total < kMinPoints || chosen[1].empty()) {
    throw InputError(sweeps.front().log.where,
                     "too few points: the logs have {}, and a fit needs {}, with several in one "
                     "table; measure with -b 8 -e 1G -f 2",
                     count_of(total, "usable size"), kMinPoints);
  }
  return {chosen[0], chosen[1]};
}

/// A value of that unit, times a factor, to three digits.
std::string scaled(const std::string& unit, const std::string& value, double factor) {
  const auto times = [&](auto count) {
    const double exact = static_cast<double>(count) * factor;
    const double digit = std::pow(10, std::max(std::floor(std::log10(exact)) - 2, 0.0));
    return static_cast<decltype(count)>(std::round(exact / digit) * digit);
  };
  if (factor == 1) return value;
  if (unit == "time") return format_time(Time(times(parse_time(value).count())));
  if (unit == "rate") return format_rate(Rate{times(parse_rate(value).bits_per_second)});
  return format_size(times(parse_size(value)));
}

/// The constants that act in the sweeps, and the sweeps' times under any values of the free ones.
class Model {
 public:
  explicit Model(const std::vector<Sweep>& sweeps) : sweeps_(sweeps), in_effect_(sweeps.size()) {
    scenario::Settings scratch;
    Parameters declared;
    scratch.declare(declared);
    for (std::size_t sweep = 0; sweep < sweeps.size(); ++sweep) {
      const plan::Scenario scenario = sweeps[sweep].setup.at(0);
      chip = scenario.settings.software.gpu.chip;
      for (const plan::ResolvedKey& key : scenario.keys) {
        const std::string& unit = declared.find(key.key)->unit;
        const bool is_quantity = unit == "time" || unit == "rate" || unit == "size";
        if (!scenario::is_calibrated(key.key) || !is_quantity) continue;
        in_effect_[sweep].insert(key.key);
        if (std::ranges::count(constants, key.key, &Constant::key) > 0) continue;
        const bool is_given = key.origin == plan::Origin::Given;
        if (!is_given) free.push_back({constants.size(), unit});
        constants.push_back({key.key, to_text(key.value), to_text(key.value), 1,
                             is_given ? Constant::State::Given : Constant::State::Fitted});
      }
    }
  }

  /// Each unknown is the logarithm of a free constant over its first value.
  std::string value_of(std::size_t unknown, const Numbers& unknowns) const {
    return scaled(free[unknown].unit, constants[free[unknown].index].before,
                  std::exp(unknowns[unknown]));
  }

  Numbers times(const std::vector<LeastSquares::Trial>& trials,
                const std::vector<Sampled>& points) const {
    std::deque<Setup> setups;
    std::vector<Query> queries;
    for (const LeastSquares::Trial& trial : trials) {
      std::optional<std::size_t> last;
      for (const std::size_t row : trial.rows) {
        const std::size_t sweep = points[row].sweep;
        if (std::exchange(last, sweep) != sweep) setups.push_back(setup_of(sweep, trial.unknowns));
        queries.push_back({&setups.back(), points[row].point.bytes});
      }
    }
    return estimate_all(queries);
  }

  struct Free {
    std::size_t index;
    std::string unit;
  };
  std::string chip;
  std::vector<Constant> constants;
  std::vector<Free> free;

 private:
  Setup setup_of(std::size_t sweep, const Numbers& unknowns) const {
    Setup setup = sweeps_[sweep].setup;
    for (std::size_t unknown = 0; unknown < free.size(); ++unknown) {
      const std::string& key = constants[free[unknown].index].key;
      if (in_effect_[sweep].contains(key))
        setup.document.set(key, value_of(unknown, unknowns), "the fit");
    }
    return setup;
  }

  const std::vector<Sweep>& sweeps_;
  std::vector<std::set<std::string>> in_effect_;
};

Solution solve_for(const Model& model, const std::vector<Sampled>& points) {
  LeastSquares problem{.unknowns = model.free.size(),
                       .noise = kNoise,
                       .doubt = kDoubt,
                       .bound = std::log(kMaxFactor)};
  for (const Sampled& each : points) {
    const auto siblings = std::ranges::count(points, each.sweep, &Sampled::sweep);
    problem.weights.push_back(std::min(1.0, kWorthOfASweep / static_cast<double>(siblings)));
  }
  problem.evaluate = [&](const std::vector<LeastSquares::Trial>& trials) {
    Numbers residuals = model.times(trials, points);
    auto next = residuals.begin();
    for (const LeastSquares::Trial& trial : trials) {
      for (const std::size_t row : trial.rows) {
        *next = std::log(*next / points[row].point.nanoseconds);
        ++next;
      }
    }
    return residuals;
  };
  return solve(problem);
}

/// Refuses a fit that fails a sweep, and warns of one that is doubtful.
void judge(Fit& fit, const std::vector<Sweep>& sweeps) {
  for (std::size_t sweep = 0; sweep < sweeps.size(); ++sweep) {
    const double error = errors_of(fit, sweep).median_after;
    if (error <= kMaxMedianError) continue;
    throw InputError(sweeps[sweep].log.where,
                     "no constants explain this table: the best are still off by {:.0f}% at the "
                     "median size that was left out. Check the description of the cluster, or "
                     "leave the table out",
                     100 * error);
  }
  for (const Constant& constant : fit.constants) {
    if (std::abs(std::log(constant.ratio)) < 3 * kDoubt) continue;
    fit.warnings.push_back(fmt::format(
        "{} moved from {} to {}, which is so far that it may stand in for something that is "
        "wrong in the cluster or its description",
        constant.key, constant.before, constant.after));
  }
  const Errors errors = errors_of(fit);
  if (errors.median_after > errors.median_before + 0.01)
    fit.warnings.emplace_back("the fit is worse than the presets on the points that it left out");
}

}  // namespace

Fit fit_constants(const std::vector<Sweep>& sweeps) {
  const auto [fitted, tested] = choose_points(sweeps);
  const Model model(sweeps);
  if (model.free.empty())
    throw InputError({"calibrate"}, "every constant is given, which leaves none to fit");
  const Solution solution = solve_for(model, fitted);

  Fit fit{model.chip, model.constants, fitted.size()};
  for (std::size_t unknown = 0; unknown < model.free.size(); ++unknown) {
    Constant& constant = fit.constants[model.free[unknown].index];
    constant.after = model.value_of(unknown, solution.unknowns);
    constant.ratio = std::exp(solution.unknowns[unknown]);
    if (!solution.has_effect[unknown]) constant.state = Constant::State::Untested;
  }
  const std::vector<std::size_t> rows = spread(tested.size(), tested.size());
  const Numbers times =
      model.times({{Numbers(model.free.size()), rows}, {solution.unknowns, rows}}, tested);
  for (const std::size_t row : rows)
    fit.held_out.push_back(
        {tested[row].sweep, tested[row].point, times[row], times[rows.size() + row]});
  judge(fit, sweeps);
  return fit;
}

Errors errors_of(const Fit& fit, std::optional<std::size_t> sweep) {
  Numbers before;
  Numbers after;
  for (const HeldOut& point : fit.held_out) {
    if (sweep && point.sweep != sweep) continue;
    before.push_back(std::abs(point.before / point.measured.nanoseconds - 1));
    after.push_back(std::abs(point.after / point.measured.nanoseconds - 1));
  }
  if (after.empty()) return {};
  using boost::math::statistics::median;
  return {after.size(), median(before), median(after), std::ranges::max(before),
          std::ranges::max(after)};
}

}  // namespace weft::calibration
