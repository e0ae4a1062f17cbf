#include "weft/search/search.h"

#include "weft/sweep/gatherer.h"

namespace weft::search {
namespace {

/// The outcomes of each design that has been run, by seed.
using Outcomes = std::map<Design, std::vector<sweep::PointOutcome>>;

void run_round(const std::vector<Design>& designs, const std::vector<sweep::Grid>& grids,
               const sweep::Workers& workers, Outcomes& known) {
  std::vector<sweep::GridPoint> points;
  std::vector<sweep::PointOutcome*> places;
  for (std::size_t index = 0; index < designs.size(); ++index) {
    const auto [entry, is_new] = known.try_emplace(designs[index], grids[index].size());
    for (std::size_t seed = 0; is_new && seed < grids[index].size(); ++seed) {
      points.push_back({&grids[index], seed});
      places.push_back(&entry->second[seed]);
    }
  }
  workers.run(points, [&](std::size_t index, sweep::PointOutcome outcome) {
    *places[index] = std::move(outcome);
  });
}

Search search_once(const Problem& problem, std::size_t max_designs, const sweep::Workers& workers,
                   Outcomes& known,
                   const std::function<void(const Trial&, bool was_kept)>& on_trial) {
  Search search{problem};
  sweep::Gatherer gatherer(problem.grid);
  search.optimum = optimise(problem.space, max_designs, [&](const std::vector<Design>& designs) {
    std::vector<sweep::Grid> grids;
    grids.reserve(designs.size());
    for (const Design& design : designs) grids.push_back(problem.grid.at(problem.values(design)));
    run_round(designs, grids, workers, known);
    std::vector<Score> scores;
    for (std::size_t index = 0; index < designs.size(); ++index) {
      std::vector<sweep::PointOutcome> runs = known.at(designs[index]);
      const std::size_t first_row = search.trials.size() * runs.size();
      const Trial& trial = search.trials.emplace_back(judge(problem, designs[index], runs));
      on_trial(trial, std::ranges::all_of(runs, &sweep::PointOutcome::was_kept));
      scores.push_back(trial.score);
      for (std::size_t seed = 0; seed < runs.size(); ++seed) {
        runs[seed].record.measures.figures.emplace_back("feasible", trial.score.is_feasible());
        gatherer.add(first_row + seed, {&grids[index], seed}, std::move(runs[seed]));
      }
    }
    return scores;
  });
  search.sweep = gatherer.finish();
  search.conclusion = conclusion_of(search);
  return search;
}

}  // namespace

Search run_search(Problem& problem, std::size_t max_designs, const sweep::Workers& workers,
                  const std::function<void(const Trial&, bool was_kept)>& on_trial) {
  Outcomes known;
  for (Requirement& requirement : problem.requirements) {
    if (!requirement.times_best) continue;
    Problem first = problem;
    std::erase_if(first.requirements,
                  [](const Requirement& each) { return each.times_best.has_value(); });
    first.set_aims({{requirement.metric, requirement.relation == ">="}});
    const Search best = search_once(first, max_designs, workers, known, on_trial);
    requirement.limit =
        *requirement.times_best * best.trial(best.optimum.best).aims.front().value_or(0);
  }
  return search_once(problem, max_designs, workers, known, on_trial);
}

}  // namespace weft::search
