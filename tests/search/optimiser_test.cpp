#include "weft/search/optimiser.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "weft/core/random.h"

namespace weft::search {
namespace {

using Function = std::function<Score(double x, double y)>;

constexpr std::uint64_t kCases = 200;
constexpr std::size_t kNoLimit = 100'000;
constexpr Score kRefused{2, std::numeric_limits<double>::infinity()};
const Space::Aim kLeastX{0, Side::Lower};

Score feasible(double first, double second = 0) { return {.aims = {first, second}}; }
Score short_by(double miss) { return {1, miss}; }

Score score_at(const Function& function, const Design& design) {
  return function(static_cast<double>(design.front()), static_cast<double>(design.back()));
}

Optimum solve(const Space& space, const Function& function, std::size_t limit = kNoLimit) {
  std::set<Design> seen;
  return optimise(space, limit, [&](const std::vector<Design>& designs) {
    std::vector<Score> scores;
    for (const Design& design : designs) {
      EXPECT_TRUE(seen.insert(design).second) << "tried twice";
      for (std::size_t key = 0; key < design.size(); ++key)
        EXPECT_LT(design[key], space.keys[key].size);
      scores.push_back(score_at(function, design));
    }
    return scores;
  });
}

/// The aims of every feasible design of one or two keys, in order.
std::set<std::array<double, 2>> brute_force(const Space& space, const Function& function) {
  std::set<std::array<double, 2>> all;
  for (std::size_t x = 0; x < space.keys.front().size; ++x) {
    for (std::size_t y = 0; y < (space.keys.size() > 1 ? space.keys[1].size : 1); ++y) {
      if (const Score score = score_at(function, {x, y}); score.is_feasible())
        all.insert(score.aims);
    }
  }
  return all;
}

void expect_exact(const Space& space, const Function& function) {
  const Optimum found = solve(space, function);
  const auto all = brute_force(space, function);
  ASSERT_EQ(found.is_feasible(), !all.empty());
  if (!all.empty()) {
    EXPECT_EQ(found.scores.at(found.best).aims, *all.begin());
  }
}

/// Runs a case for each of many seeds, and gives it whole numbers below a bound.
void for_each_case(const std::function<void(const std::function<double(double)>&)>& check,
                   std::uint64_t cases = kCases) {
  for (std::uint64_t seed = 0; seed < cases; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(Seed{seed});
    check([&](double bound) { return std::floor(random.uniform() * bound); });
  }
}

Space::Key range_of(double size) { return {static_cast<std::size_t>(size)}; }

TEST(Optimiser, FindsEitherEndOfAnyIntervalInFewRuns) {
  for_each_case([](const auto& below) {
    const double size = 2 + below(1e6);
    const double low = below(size);
    const double high = low + below(std::min(size - low, std::pow(10, below(7))));
    for (const double sign : {1, -1}) {
      const Optimum found = solve(
          {{range_of(size)}, {{0, sign > 0 ? Side::Lower : Side::Higher}}}, [&](double x, double) {
            return x < low ? short_by(1) : x > high ? kRefused : feasible(sign * x);
          });
      EXPECT_EQ(found.best, Design{static_cast<std::size_t>(sign > 0 ? low : high)});
      // The ends and the middle, and then two for each cut in three.
      EXPECT_LE(found.scores.size(), 3 + 2 * std::ceil(std::log(size) / std::log(3)));
      EXPECT_FALSE(find_hole(found.scores, 0));
    }
  });
}

TEST(Optimiser, FindsTheBestOfAStaircaseThatRisesOrFalls) {
  for_each_case([](const auto& below) {
    const double low = below(600);
    const double high = below(600);
    const double slope = (below(2) * 2 - 1) / (1 + below(100));
    expect_exact({{{500}}, {{}}}, [&](double x, double) {
      return x < low ? short_by(low - x) : x > high ? kRefused : feasible(std::floor(slope * x));
    });
  });
}

TEST(Optimiser, FindsTheFloorOfAValley) {
  for_each_case([](const auto& below) {
    const double floor = below(1001) / 2;
    expect_exact({{{501}}, {{}}}, [&](double x, double) { return feasible(std::abs(x - floor)); });
  });
}

TEST(Optimiser, FollowsTheMissToAWindowThatFailsAlikeOnBothSides) {
  for_each_case([](const auto& below) {
    const double centre = below(1000);
    expect_exact({{{1000}}, {kLeastX}}, [&](double x, double) {
      return std::abs(x - centre) > 2 ? short_by(std::abs(x - centre)) : feasible(x);
    });
  });
}

TEST(Optimiser, ScansARangeThatIsRefusedAtBothEnds) {
  const Optimum found = solve({{{1'000'000}}, {kLeastX}}, [](double x, double) {
    return x < 100 || x > 200 ? kRefused : feasible(x);
  });
  EXPECT_EQ(found.best, Design{100});
}

TEST(Optimiser, NamesTheNearestMiss) {
  const Optimum found = solve({{{1000}}, {kLeastX}},
                              [](double x, double) { return short_by(1 + std::abs(x - 321)); });
  EXPECT_FALSE(found.is_feasible());
  EXPECT_EQ(found.best, Design{321});
  EXPECT_TRUE(found.front.empty());
}

TEST(Optimiser, SearchesTheRangeForEachValueOfAList) {
  for_each_case([](const auto& below) {
    const std::array<double, 4> needs{below(400), below(400), below(400), below(400)};
    expect_exact({{{300}, {4, false}}, {kLeastX}}, [&](double x, double y) {
      return x < needs.at(static_cast<std::size_t>(y)) ? short_by(1) : feasible(x);
    });
  });
}

TEST(Optimiser, TradesOneKeyAgainstAnother) {
  // Every point of the boundary is a dead end for a search that moves one key at a time.
  for_each_case(
      [](const auto& below) {
        const double knee = below(30);
        const double price = 1 + below(3);
        expect_exact({{{30}, {200}}, {{}}}, [&](double x, double y) {
          const double need = 10 + 4 * std::max(0.0, knee - x);
          return y < need ? short_by(need - y) : feasible(price * x + y);
        });
      },
      50);
}

TEST(Optimiser, NoNeighbourBeatsTheBestOfARoughFunction) {
  for_each_case(
      [](const auto& below) {
        const Seed seed{static_cast<std::uint64_t>(below(1e9))};
        const Function rough = [&](double x, double y) {
          RandomStream random(seed / static_cast<std::uint64_t>(x * 100 + y));
          return random.chance(0.3) ? short_by(1) : feasible(random.uniform());
        };
        const Space space{{{20}, {20}}, {{}}};
        const Optimum found = solve(space, rough);
        for (const Design& rival : space.rivals(found.best))
          EXPECT_GE(found.scores.at(rival).rank(), found.scores.at(found.best).rank());
      },
      50);
}

TEST(Optimiser, StopsAtItsLimitWithTheBestSoFar) {
  const Function function = [](double x, double) { return x < 77 ? short_by(1) : feasible(x); };
  const Space space{{{1000}}, {kLeastX}};
  const std::size_t needed = solve(space, function).scores.size();
  for (std::size_t limit = 1; limit <= needed; ++limit) {
    const Optimum found = solve(space, function, limit);
    EXPECT_EQ(found.scores.size(), limit);
    EXPECT_EQ(found.is_cut_short, limit < needed);
    EXPECT_EQ(found.is_feasible(), limit > 1);
  }
}

TEST(Optimiser, SeesAFailureBetweenTwoPassesOnOneLine) {
  Scores scores{{{0, 0}, feasible(0)}, {{1, 0}, kRefused}, {{2, 1}, feasible(0)}};
  EXPECT_FALSE(find_hole(scores, 0));
  scores[{5, 0}] = feasible(0);
  EXPECT_EQ(find_hole(scores, 0), (Design{1, 0}));
  EXPECT_FALSE(find_hole(scores, 1));
}

TEST(Front, IsExactInASmallSpace) {
  for_each_case(
      [](const auto& below) {
        const Seed seed{static_cast<std::uint64_t>(below(1e9))};
        const Function function = [&](double x, double y) {
          RandomStream random(seed / static_cast<std::uint64_t>(x * 8 + y));
          return random.chance(0.2) ? kRefused
                                    : Score{.aims = {random.uniform(), random.uniform()}};
        };
        const Space space{{{8}, {8}}, {{}, {}}};
        std::vector<std::array<double, 2>> expected;
        const auto all = brute_force(space, function);
        std::ranges::copy_if(all, std::back_inserter(expected), [&](const auto& one) {
          return std::ranges::none_of(all, [&](const auto& other) {
            return other != one && other[0] <= one[0] && other[1] <= one[1];
          });
        });
        const Optimum found = solve(space, function);
        ASSERT_EQ(found.front.size(), expected.size());
        for (std::size_t at = 0; at < expected.size(); ++at)
          EXPECT_EQ(found.scores.at(found.front[at]).aims, expected[at]);
      },
      30);
}

TEST(Front, ComesWithinABandOfEveryDesignInALargeSpace) {
  for_each_case(
      [](const auto& below) {
        const double low = 1 + below(1000);
        const double knee = low + 1 + below(5000);
        const Function function = [&](double x, double) {
          return x < low ? kRefused : feasible(x, 1e6 / std::min(x, knee));
        };
        const Space space{{{5000}}, {kLeastX, {}}};
        const Optimum found = solve(space, function);
        const double band = (1e6 / low - 1e6 / std::min(knee, 4999.0)) / 10;
        for (const auto& aims : brute_force(space, function)) {
          ASSERT_TRUE(std::ranges::any_of(found.front, [&](const Design& design) {
            const auto& ours = found.scores.at(design).aims;
            return ours[0] <= aims[0] && ours[1] <= aims[1] + band;
          }));
        }
        EXPECT_LT(found.scores.size(), 250U);
      },
      10);
}

}  // namespace
}  // namespace weft::search
