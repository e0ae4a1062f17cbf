#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/search/search.h"

namespace weft::search {
namespace {

/// Of the first aim. A size that is exact only in bytes is also given rounded.
std::string aim_value(const Search& search, const Design& design) {
  const Metric& metric = search.problem.aims.front().metric;
  const std::optional<std::size_t> key = search.problem.space.aims.front().key;
  const double value = search.trial(design).aims.front().value();
  std::string text = key ? search.problem.values(design)[*key] : metric.format(value);
  if (metric.page_unit == "size" && value >= 1024 && !text.ends_with("iB"))
    text += fmt::format(" ({})", readable_size(static_cast<std::uint64_t>(value)));
  return text;
}

std::string finding_of(const Search& search) {
  const auto& [problem, trials, sweep, optimum, conclusion] = search;
  if (!optimum.is_feasible()) {
    return fmt::format("No design that was tried is feasible. The nearest miss is {}, where {}.",
                       problem.label(optimum.best), search.trial(optimum.best).cause);
  }
  std::vector<std::string> met;
  met.reserve(problem.requirements.size());
  for (const Requirement& requirement : problem.requirements) met.push_back(requirement.text());
  const std::string with = met.empty() ? "" : fmt::format(" with {}", fmt::join(met, " and "));
  const Aim& aim = problem.aims.front();
  if (problem.aims.size() > 1) {
    return fmt::format("The Pareto front of {} and {}{} has {}.", aim.metric.name,
                       problem.aims[1].metric.name, with, count_of(optimum.front.size(), "design"));
  }
  const bool says_it_all = problem.keys.size() == 1 && problem.space.aims.front().key;
  return fmt::format("The {} {}{}{} is {}{}.", aim.maximises ? "greatest" : "least",
                     aim.metric.name, optimum.is_cut_short ? " found" : "", with,
                     aim_value(search, optimum.best),
                     says_it_all ? "" : ", at " + problem.label(optimum.best));
}

std::string effort_of(const Search& search) {
  const std::size_t seeds = search.sweep.seeds.size();
  const double all = search.problem.space.size() * static_cast<double>(seeds);
  return fmt::format(
      "{}{}; a sweep would take {}", count_of(search.sweep.points.size(), "run"),
      seeds > 1 ? fmt::format(", with {} seeds for each design", seeds) : "",
      all < 1e15 ? readable_count(static_cast<std::uint64_t>(all)) : fmt::format("{:.2g}", all));
}

std::vector<std::string> verified_of(const Search& search) {
  const auto& [problem, trials, sweep, optimum, conclusion] = search;
  std::vector<std::string> sentences;
  if (static_cast<double>(trials.size()) == problem.space.size())
    sentences.emplace_back("Every design was tried.");
  if (!optimum.is_feasible()) return sentences;
  for (const Design& rival : problem.space.rivals(optimum.best)) {
    if (!optimum.scores.contains(rival)) continue;
    const Trial& trial = search.trial(rival);
    sentences.push_back(
        fmt::format("One step away, {} {}.", problem.label(rival),
                    trial.score.is_feasible()
                        ? fmt::format("is no better: {} is {}", problem.aims.front().metric.name,
                                      aim_value(search, rival))
                        : "fails: " + trial.cause));
  }
  return sentences;
}

std::vector<std::string> assumed_of(const Search& search) {
  const Problem& problem = search.problem;
  if (static_cast<double>(search.trials.size()) == problem.space.size()) return {};
  std::vector<std::string> ranges;
  for (const VariedKey& key : problem.keys) {
    if (key.is_range()) ranges.push_back(key.name());
  }
  if (ranges.empty()) return {};
  const std::string along = fmt::to_string(fmt::join(ranges, " and "));
  if (!search.optimum.is_feasible())
    return {fmt::format("No feasible value of {} lies between those that were tried.", along)};
  std::vector<std::string> sentences{fmt::format("The feasible values of {} have no gaps.", along)};
  for (std::size_t aim = 0; aim < problem.aims.size(); ++aim) {
    if (problem.space.aims[aim].key && ranges.size() == 1) continue;
    sentences.push_back(fmt::format("{} has only one {} over them.", problem.aims[aim].metric.name,
                                    problem.aims[aim].maximises ? "peak" : "valley"));
  }
  if (problem.aims.size() > 1) {
    sentences.push_back(
        fmt::format("The front is sampled at {} levels of {}, and may have more designs between.",
                    kFrontBands + 1, problem.aims[1].metric.name));
  }
  return sentences;
}

/// Of the design at the end of the front that is best in an aim.
void add_edge_notes(std::vector<std::string>& notes, const Search& search, const Design& best,
                    std::size_t aim) {
  const Problem& problem = search.problem;
  for (std::size_t key = 0; key < problem.keys.size(); ++key) {
    const Side side = best[key] == 0 ? Side::Lower : Side::Higher;
    const bool is_at_end = best[key] == 0 || best[key] + 1 == problem.keys[key].size();
    if (!is_at_end || !problem.space.could_gain(key, side, aim)) continue;
    notes.push_back(fmt::format(
        "The best {} is at the {} end of the range of {}, so the range may be what limits it.",
        problem.aims[aim].metric.name, side == Side::Lower ? "low" : "high",
        problem.keys[key].name()));
  }
}

std::vector<std::string> notes_of(const Search& search) {
  const auto& [problem, trials, sweep, optimum, conclusion] = search;
  std::vector<std::string> notes;
  if (optimum.is_cut_short) {
    notes.emplace_back(
        "The search stopped at its limit of runs, so a better design may exist. Raise --max-runs, "
        "or give coarser steps.");
  }
  for (std::size_t key = 0; key < problem.keys.size(); ++key) {
    const std::optional<Design> hole = find_hole(optimum.scores, key);
    if (!hole || !problem.keys[key].is_range()) continue;
    notes.push_back(fmt::format(
        "Feasibility is not monotonic in {}: {} fails between two designs that pass, because {}. "
        "A sweep may find a better design.",
        problem.keys[key].name(), problem.label(*hole), search.trial(*hole).cause));
  }
  for (std::size_t aim = 0; optimum.is_feasible() && aim < problem.aims.size(); ++aim)
    add_edge_notes(notes, search, aim == 0 ? optimum.best : optimum.front.back(), aim);
  const auto died =
      std::ranges::count(sweep.points, results::PointStatus::Died, &results::Sweep::Point::status);
  if (died > 0) {
    notes.push_back(fmt::format("{} died, and counted as infeasible. Run the search again.",
                                count_of(died, "run")));
  }
  return notes;
}

}  // namespace

Conclusion conclusion_of(const Search& search) {
  return {finding_of(search), effort_of(search), verified_of(search), assumed_of(search),
          notes_of(search)};
}

}  // namespace weft::search
