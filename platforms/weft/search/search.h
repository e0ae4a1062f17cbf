#pragma once

#include "weft/search/problem.h"
#include "weft/sweep/sweep.h"

/// Finds the best design that meets some requirements, by running points as a sweep does.
namespace weft::search {

/// One design, run with every seed.
struct Trial {
  Design design;
  Score score;
  std::string cause;                                ///< empty if it is feasible
  std::vector<std::optional<double>> aims;          ///< the mean over the seeds
  std::vector<std::optional<double>> requirements;  ///< on the worst seed
  std::vector<std::string> warnings;
  boost::json::object config;  ///< of the first seed; empty if it was refused
};

/// `runs` has an outcome for each of the problem's seeds.
Trial judge(const Problem& problem, const Design& design,
            const std::vector<sweep::PointOutcome>& runs);

/// What a search tells its reader.
struct Conclusion {
  std::string finding;
  std::string effort;
  std::vector<std::string> verified;
  std::vector<std::string> assumed;
  std::vector<std::string> notes;  ///< why a better design may exist
};

struct Search {
  const Problem& problem;
  std::vector<Trial> trials;  ///< in the order that they were chosen
  results::Sweep sweep;       ///< their points
  Optimum optimum;
  Conclusion conclusion;

  /// Of a design that was tried.
  const Trial& trial(const Design& design) const {
    return *std::ranges::find(trials, design, &Trial::design);
  }
};

/// Calls `on_trial` for each design as its round ends, and says whether the folder had its runs.
/// First settles each limit that follows the best design, by a search of its own.
Search run_search(Problem& problem, std::size_t max_designs, const sweep::Workers& workers,
                  const std::function<void(const Trial&, bool was_kept)>& on_trial);

Conclusion conclusion_of(const Search& search);

/// For a terminal.
std::string search_summary(const Search& search);
boost::json::object search_json(const Search& search);
std::string search_page(const Search& search);

}  // namespace weft::search
