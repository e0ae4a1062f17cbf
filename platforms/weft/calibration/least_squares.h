#pragma once

#include <functional>
#include <vector>

namespace weft::calibration {

using Numbers = std::vector<double>;

/// Residuals that depend on unknowns, each of which is believed to be near 0.
struct LeastSquares {
  /// The residuals `rows` at one value of the unknowns.
  struct Trial {
    Numbers unknowns;
    std::vector<std::size_t> rows;
  };

  std::size_t unknowns = 0;
  Numbers weights;   ///< of each residual
  double noise = 1;  ///< the scale of the residuals
  double doubt = 1;  ///< the scale of the prior
  double bound = 1;  ///< that no unknown passes

  /// Gives the residuals of all trials, one after another.
  std::function<Numbers(const std::vector<Trial>&)> evaluate;
};

struct Solution {
  Numbers unknowns;
  std::vector<bool> has_effect;  ///< an unknown without any stays at exactly 0
};

/// Gauss-Newton steps with Student's t for the residuals and the prior, damped as by Levenberg and
/// Marquardt.
Solution solve(const LeastSquares& problem);

}  // namespace weft::calibration
