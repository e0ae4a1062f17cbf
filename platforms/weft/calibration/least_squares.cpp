#include "weft/calibration/least_squares.h"

#include <algorithm>
#include <boost/numeric/ublas/lu.hpp>
#include <boost/numeric/ublas/matrix.hpp>
#include <cmath>
#include <numeric>

namespace weft::calibration {
namespace {

namespace ublas = boost::numeric::ublas;
using Matrix = ublas::matrix<double>;

constexpr double kNudge = 0.15;       // wide, because a pipeline's time has corners
constexpr double kLongestStep = 0.7;  // the slopes hold only nearby
constexpr double kShortestStep = 0.005;
constexpr double kFlat = 1e-3;
constexpr int kJacobians = 3;
constexpr int kStepsPerJacobian = 4;
constexpr int kReweightings = 8;

// Student's t with three degrees of freedom. Its tails let one point be far off without pulling the
// rest, and let one unknown move far if many points ask for it.
constexpr double kFreedom = 3;

double loss(double value, double scale) {
  return std::log1p(value * value / (kFreedom * scale * scale));
}

/// Of the square that has the loss's slope at this value.
double weight_at(double value, double scale) {
  return 1 / (kFreedom * scale * scale + value * value);
}

class Solver {
 public:
  explicit Solver(const LeastSquares& problem)
      : problem_(problem),
        rows_(problem.weights.size()),
        here_(problem.unknowns),
        slopes_(rows_.size(), problem.unknowns, 1) {
    std::iota(rows_.begin(), rows_.end(), 0);
    residuals_ = problem.evaluate({{here_, rows_}});
  }

  Solution run() {
    for (int round = 0; round < kJacobians; ++round) {
      const double before = cost(here_, residuals_);
      measure_slopes(round);
      for (int step = 0; step < kStepsPerJacobian && try_step(); ++step) continue;
      if (cost(here_, residuals_) > 0.9 * before) break;
    }
    std::vector<bool> has_effect(here_.size());
    for (std::size_t column = 0; column < here_.size(); ++column)
      has_effect[column] =
          here_[column] != 0 || ublas::norm_inf(ublas::column(slopes_, column)) > 0;
    return {here_, has_effect};
  }

 private:
  double cost(const Numbers& unknowns, const Numbers& residuals) const {
    double sum = 0;
    for (const double unknown : unknowns) sum += loss(unknown, problem_.doubt);
    for (const std::size_t row : rows_)
      sum += problem_.weights[row] * loss(residuals[row], problem_.noise);
    return sum;
  }

  /// Most residuals depend on few unknowns. A slope of exactly 0 is not measured again.
  void measure_slopes(int round) {
    std::vector<LeastSquares::Trial> trials;
    const double nudge = round % 2 == 0 ? kNudge : -kNudge;
    for (std::size_t column = 0; column < here_.size(); ++column) {
      LeastSquares::Trial& trial = trials.emplace_back(LeastSquares::Trial{here_});
      trial.unknowns[column] += nudge;
      std::ranges::copy_if(rows_, std::back_inserter(trial.rows),
                           [&](std::size_t row) { return round == 0 || depends_[row][column]; });
    }
    const Numbers moved = problem_.evaluate(trials);
    depends_.resize(rows_.size(), std::vector<bool>(here_.size()));
    slopes_.clear();
    auto next = moved.begin();
    for (std::size_t column = 0; column < here_.size(); ++column) {
      for (const std::size_t row : trials[column].rows) {
        const double slope = (*next++ - residuals_[row]) / nudge;
        if (round == 0) depends_[row][column] = slope != 0;
        if (std::abs(slope) > kFlat) slopes_(row, column) = slope;
      }
    }
  }

  /// The best step if the residuals were linear, by iterated reweighting.
  ublas::vector<double> best_step() const {
    const std::size_t size = here_.size();
    ublas::vector<double> step(size, 0);
    for (int pass = 0; pass < kReweightings; ++pass) {
      Matrix normal(size, size, 0);
      ublas::vector<double> pull(size);
      for (std::size_t column = 0; column < size; ++column) {
        const double prior = weight_at(here_[column] + step[column], problem_.doubt);
        normal(column, column) = prior + damping_;
        pull[column] = -prior * here_[column];
      }
      for (const std::size_t row : rows_) {
        const ublas::vector<double> slopes = ublas::row(slopes_, row);
        const double after = residuals_[row] + ublas::inner_prod(slopes, step);
        const double weight = problem_.weights[row] * weight_at(after, problem_.noise);
        normal += weight * ublas::outer_prod(slopes, slopes);
        pull -= weight * residuals_[row] * slopes;
      }
      ublas::lu_factorize(normal);  // it is positive definite, and needs no pivots
      ublas::lu_substitute(std::as_const(normal), pull);
      step = pull;
    }
    return step / std::max(1.0, ublas::norm_inf(step) / kLongestStep);
  }

  /// False if no step is worth trying.
  bool try_step() {
    ublas::vector<double> step = best_step();
    Numbers there = here_;
    for (std::size_t column = 0; column < there.size(); ++column) {
      there[column] = std::clamp(here_[column] + step[column], -problem_.bound, problem_.bound);
      step[column] = there[column] - here_[column];
    }
    if (ublas::norm_inf(step) < kShortestStep) return false;
    Numbers residuals = problem_.evaluate({{there, rows_}});
    if (cost(there, residuals) < cost(here_, residuals_)) {
      here_ = std::move(there);
      residuals_ = std::move(residuals);
      damping_ /= 4;
    } else {
      damping_ = std::max(4 * damping_, 4 * weight_at(0, problem_.doubt));
    }
    return true;
  }

  const LeastSquares& problem_;
  std::vector<std::size_t> rows_;
  Numbers here_;
  Numbers residuals_;
  Matrix slopes_;
  std::vector<std::vector<bool>> depends_;
  double damping_ = 0;
};

}  // namespace

Solution solve(const LeastSquares& problem) { return Solver(problem).run(); }

}  // namespace weft::calibration
