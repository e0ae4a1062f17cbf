#include "weft/search/optimiser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

namespace weft::search {
namespace {

/// The best in one aim, with the other held to a bound.
struct Goal {
  std::size_t aim = 0;
  double bound = std::numeric_limits<double>::infinity();
  double span = 1;  ///< of the other aim, by which a miss of the bound is measured
};

/// Replays the search for a goal over the scores so far, and adds the designs that it lacks to
/// `wanted`. So searches that do not depend on one another share their rounds, and the course of
/// each depends on nothing but the scores.
class Replay {
 public:
  Replay(const Space& space, const Scores& scores, Goal goal, std::set<Design>& wanted)
      : space_(space), scores_(scores), goal_(goal), wanted_(wanted) {}

  /// Absent until it lacks nothing.
  std::optional<Design> best() {
    // The innermost key is searched most often, and is the only one whose search is exact.
    std::vector<std::size_t> keys(space_.keys.size());
    std::iota(keys.begin(), keys.end(), 0);
    std::ranges::stable_sort(keys, {}, [&](std::size_t key) {
      return std::tuple(space_.keys[key].is_range, space_.aims[goal_.aim].key == key,
                        space_.keys[key].size);
    });
    std::optional<Design> found;
    for (const bool is_thorough : {false, true}) {
      found = best_over(keys, Design(keys.size()), is_thorough);
      if (!found) return std::nullopt;
      if (score_of(*found).is_feasible()) return descend(*found);
    }
    return found;
  }

 private:
  Score score_of(const Design& design) const {
    constexpr std::uint64_t kOverBound = std::uint64_t{1} << 63;
    Score score = scores_.at(design);
    std::swap(score.aims[0], score.aims[goal_.aim]);
    if (std::isfinite(score.miss) && score.aims[1] > goal_.bound) {
      score.causes |= kOverBound;
      score.miss += (score.aims[1] - goal_.bound) / goal_.span;
    }
    return score;
  }

  bool has(const Design& design) {
    if (scores_.contains(design)) return true;
    wanted_.insert(design);
    return false;
  }

  std::set<std::size_t> values_to_try(std::size_t key, const Line& line, bool is_thorough) const {
    const auto [size, is_range] = space_.keys[key];
    const Space::Aim& aim = space_.aims[goal_.aim];
    if (is_range && (space_.aims.size() == 1 || space_.size() > kSmallSpace))
      return next_values(line, size, aim.key == key ? aim.better : Side::Either, is_thorough);
    std::set<std::size_t> values;
    for (std::size_t value = line.size(); value < size; ++value) values.insert(value);
    return values;
  }

  /// Searches along the first key, and scores each of its values by the best over the other keys.
  /// Moving one key at a time would stop wherever one must rise for another to fall.
  std::optional<Design> best_over(std::span<const std::size_t> keys, Design design,
                                  bool is_thorough) {
    if (keys.empty()) return has(design) ? std::optional(design) : std::nullopt;
    Line line;
    std::map<std::size_t, Design> bests;
    for (std::set<std::size_t> values;
         !(values = values_to_try(keys.front(), line, is_thorough)).empty();) {
      const std::size_t expected = line.size() + values.size();
      for (const std::size_t value : values) {
        design[keys.front()] = value;
        if (const auto inner = best_over(keys.subspan(1), design, is_thorough))
          line[value] = score_of(bests[value] = *inner);
      }
      if (line.size() < expected) return std::nullopt;
    }
    const auto rank = [](const Line::value_type& tried) { return tried.second.rank(); };
    return bests[std::ranges::min_element(line, {}, rank)->first];
  }

  /// Makes sure that no design one step away is better.
  std::optional<Design> descend(Design design) {
    const auto rank = [&](const Design& other) { return score_of(other).rank(); };
    while (true) {
      std::vector<Design> near = space_.rivals(design, goal_.aim);
      if (std::ranges::count_if(near, [&](const Design& rival) { return !has(rival); }) > 0)
        return std::nullopt;
      near.insert(near.begin(), design);
      const auto best = std::ranges::min_element(near, {}, rank);
      if (best == near.begin()) return design;
      design = *best;
    }
  }

  const Space& space_;
  const Scores& scores_;
  Goal goal_;
  std::set<Design>& wanted_;
};

/// The ε-constraint method: both ends of the front, and then the best in the first aim under each
/// of several bounds on the second.
void replay_front(const Space& space, const Scores& scores, const std::optional<Design>& first_end,
                  std::set<Design>& wanted) {
  const std::optional<Design> second_end = Replay(space, scores, {.aim = 1}, wanted).best();
  if (!first_end || !second_end) return;
  const Score& first = scores.at(*first_end);
  const Score& second = scores.at(*second_end);
  const double span = first.aims[1] - second.aims[1];
  if (!first.is_feasible() || !second.is_feasible() || span <= 0) return;
  for (int band = 1; band < kFrontBands; ++band)
    Replay(space, scores, {0, second.aims[1] + span * band / kFrontBands, span}, wanted).best();
}

std::vector<Design> ranking(const Scores& scores) {
  std::vector<Design> designs;
  designs.reserve(scores.size());
  for (const auto& [design, score] : scores) designs.push_back(design);
  std::ranges::stable_sort(designs, {}, [&](const Design& one) { return scores.at(one).rank(); });
  return designs;
}

void conclude(Optimum& optimum, const std::optional<Design>& found) {
  const Scores& scores = optimum.scores;
  std::vector<Design> ranked = ranking(scores);
  // Among equals, prefer the one whose rivals were tried.
  if (found && scores.at(*found).rank() == scores.at(ranked.front()).rank())
    ranked.insert(ranked.begin(), *found);
  optimum.best = ranked.front();
  for (const Design& design : ranked) {
    const Score& score = scores.at(design);
    if (!score.is_feasible()) break;
    if (optimum.front.empty() || score.aims[1] < scores.at(optimum.front.back()).aims[1])
      optimum.front.push_back(design);
  }
}

}  // namespace

double Space::size() const {
  double designs = 1;
  for (const Key& key : keys) designs *= static_cast<double>(key.size);
  return designs;
}

bool Space::could_gain(std::size_t key, Side side, std::size_t aim) const {
  return keys[key].is_range &&
         (!aims[aim].key || (aims[aim].key == key && aims[aim].better == side));
}

std::vector<Design> Space::rivals(const Design& design, std::size_t aim) const {
  std::vector<Design> near;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (design[key] > 0 && could_gain(key, Side::Lower, aim)) --near.emplace_back(design)[key];
    if (design[key] + 1 < keys[key].size && could_gain(key, Side::Higher, aim))
      ++near.emplace_back(design)[key];
  }
  return near;
}

Optimum optimise(const Space& space, std::size_t max_designs, const Evaluate& evaluate) {
  Optimum optimum;
  Scores& scores = optimum.scores;
  while (true) {
    std::set<Design> wanted;
    const std::optional<Design> found = Replay(space, scores, {}, wanted).best();
    if (space.aims.size() > 1) replay_front(space, scores, found, wanted);
    std::vector<Design> round(wanted.begin(), wanted.end());
    round.resize(std::min(round.size(), max_designs - scores.size()));
    if (round.empty()) {
      optimum.is_cut_short = !wanted.empty();
      conclude(optimum, found);
      return optimum;
    }
    const std::vector<Score> results = evaluate(round);
    for (std::size_t index = 0; index < round.size(); ++index)
      scores[round[index]] = results[index];
  }
}

std::optional<Design> find_hole(const Scores& scores, std::size_t key) {
  // By the other keys' values: the latest design since the first feasible one, in the key's order.
  std::map<Design, Design> latest;
  for (const auto& [design, score] : scores) {
    Design others = design;
    others[key] = 0;
    const auto before = latest.find(others);
    if (before != latest.end() && score.is_feasible() && !scores.at(before->second).is_feasible())
      return before->second;
    if (before != latest.end() || score.is_feasible()) latest[others] = design;
  }
  return std::nullopt;
}

}  // namespace weft::search
