#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "weft/search/line_search.h"

/// Chooses which designs to try. It knows nothing of scenarios.
namespace weft::search {

/// The index of each key's value.
using Design = std::vector<std::size_t>;
using Scores = std::map<Design, Score>;

/// With two aims, a space of up to this many designs is tried in full.
inline constexpr double kSmallSpace = 64;

/// In a larger one, the second aim's span is cut into this many bands.
inline constexpr int kFrontBands = 10;

struct Space {
  struct Key {
    std::size_t size = 0;
    bool is_range = true;  ///< otherwise a list, all of which is tried
  };

  struct Aim {
    std::optional<std::size_t> key;  ///< if the aim is a varied key's own value
    Side better = Side::Either;      ///< along that key
  };

  std::vector<Key> keys;
  std::vector<Aim> aims;  ///< one or two

  double size() const;

  /// The designs one step along a range from `design` that could be better in an aim.
  std::vector<Design> rivals(const Design& design, std::size_t aim = 0) const;

  /// Whether a step along that key to that side could be better in an aim.
  bool could_gain(std::size_t key, Side side, std::size_t aim = 0) const;
};

struct Optimum {
  Scores scores;  ///< of every design that was tried
  Design best;    ///< in the first aim; the nearest miss if none is feasible

  /// The feasible designs that no other beats in every aim, best in the first aim first.
  std::vector<Design> front;
  bool is_cut_short = false;  ///< by the limit

  bool is_feasible() const { return scores.at(best).is_feasible(); }
};

/// Scores a round of designs, which do not depend on one another.
using Evaluate = std::function<std::vector<Score>(const std::vector<Design>&)>;

/// Tries at most `max_designs`, which is at least 1, and none twice.
Optimum optimise(const Space& space, std::size_t max_designs, const Evaluate& evaluate);

/// An infeasible design with a feasible one on each side of it along a key, if there is one.
std::optional<Design> find_hole(const Scores& scores, std::size_t key);

}  // namespace weft::search
