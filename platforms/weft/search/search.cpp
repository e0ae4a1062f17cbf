#include "weft/search/search.h"

#include "weft/sweep/gatherer.h"

namespace weft::search {
namespace {

/// The outcomes of each grid's points.
std::vector<std::vector<sweep::PointOutcome>> run_round(const std::vector<sweep::Grid>& grids,
                                                        const sweep::Workers& workers) {
  const std::size_t seeds = grids.front().size();
  std::vector<sweep::GridPoint> points;
  for (const sweep::Grid& grid : grids) {
    for (std::size_t seed = 0; seed < seeds; ++seed) points.push_back({&grid, seed});
  }
  std::vector outcomes(grids.size(), std::vector<sweep::PointOutcome>(seeds));
  workers.run(points, [&](std::size_t index, sweep::PointOutcome outcome) {
    outcomes[index / seeds][index % seeds] = std::move(outcome);
  });
  return outcomes;
}

}  // namespace

Search run_search(const Problem& problem, std::size_t max_designs, const sweep::Workers& workers,
                  const std::function<void(const Trial&, bool was_kept)>& on_trial) {
  Search search{problem};
  sweep::Gatherer gatherer(problem.grid);
  search.optimum = optimise(problem.space, max_designs, [&](const std::vector<Design>& designs) {
    std::vector<sweep::Grid> grids;
    grids.reserve(designs.size());
    for (const Design& design : designs) grids.push_back(problem.grid.at(problem.values(design)));
    auto outcomes = run_round(grids, workers);
    std::vector<Score> scores;
    for (std::size_t index = 0; index < designs.size(); ++index) {
      std::vector<sweep::PointOutcome>& runs = outcomes[index];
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

}  // namespace weft::search
