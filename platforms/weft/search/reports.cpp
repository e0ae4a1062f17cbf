#include <fmt/format.h>

#include "weft/core/text.h"
#include "weft/report/html/page_data.h"
#include "weft/report/text/table.h"
#include "weft/search/search.h"

namespace weft::search {
namespace {

namespace json = boost::json;

/// An aim or a required metric, with its value in each trial.
struct Column {
  const Metric* metric;
  std::function<std::optional<double>(const Trial&)> value;
};

/// Each name once, and none that is a varied key.
std::vector<Column> measured_columns(const Problem& problem) {
  std::set<std::string> seen;
  for (const VariedKey& key : problem.keys) seen.insert(key.name());
  std::vector<Column> columns;
  for (std::size_t at = 0; at < problem.aims.size(); ++at) {
    if (const Metric& metric = problem.aims[at].metric; seen.insert(metric.name).second)
      columns.push_back({&metric, [at](const Trial& trial) { return trial.aims[at]; }});
  }
  for (std::size_t at = 0; at < problem.requirements.size(); ++at) {
    if (const Metric& metric = problem.requirements[at].metric; seen.insert(metric.name).second)
      columns.push_back({&metric, [at](const Trial& trial) { return trial.requirements[at]; }});
  }
  return columns;
}

std::string front_table(const Search& search) {
  const std::vector<Column> columns = measured_columns(search.problem);
  std::vector<std::string> row;
  row.reserve(search.problem.keys.size() + columns.size());
  for (const VariedKey& key : search.problem.keys) row.push_back(key.name());
  for (const Column& column : columns) row.push_back(column.metric->name);
  report::Table table;
  table.add(row);
  for (const Design& design : search.optimum.front) {
    row = search.problem.values(design);
    for (std::string& value : row) value = printable(value);
    for (const Column& column : columns)
      row.push_back(column.metric->format(column.value(search.trial(design)).value()));
    table.add(row);
  }
  return table.text() + "\n";
}

std::vector<std::string> descriptions_of(const Problem& problem) {
  std::vector<std::string> descriptions;
  descriptions.reserve(problem.keys.size());
  for (const VariedKey& key : problem.keys) descriptions.push_back(key.description());
  return descriptions;
}

json::object design_json(const Problem& problem, const Design& design) {
  json::object values;
  for (std::size_t key = 0; key < design.size(); ++key)
    values[problem.keys[key].name()] = printable(problem.keys[key].value(design[key]));
  return values;
}

json::object trial_json(const Problem& problem, const Trial& trial) {
  json::object figures;
  for (const Column& column : measured_columns(problem))
    figures[column.metric->name] = json::value_from(column.value(trial));
  return {{"values", design_json(problem, trial.design)},
          {"feasible", trial.score.is_feasible()},
          {"cause", trial.cause.empty() ? json::value() : json::value(trial.cause)},
          {"figures", std::move(figures)}};
}

json::object trial_data(const Search& search, const Trial& trial) {
  const Problem& problem = search.problem;
  json::object numbers;
  for (std::size_t key = 0; key < problem.keys.size(); ++key) {
    if (const std::optional<Metric>& metric = problem.keys[key].metric())
      numbers[metric->name] =
          metric->parse(problem.keys[key].value(trial.design[key])) * metric->page_scale;
  }
  for (const Column& column : measured_columns(problem)) {
    if (const std::optional<double> value = column.value(trial))
      numbers[column.metric->name] = *value * column.metric->page_scale;
  }
  return {{"values", design_json(problem, trial.design)},
          {"numbers", std::move(numbers)},
          {"cause", trial.cause},
          {"is_best", std::ranges::count(search.optimum.front, trial.design) > 0}};
}

}  // namespace

std::string search_summary(const Search& search) {
  const Conclusion& conclusion = search.conclusion;
  report::Table finding;
  finding.add({conclusion.finding});
  report::Table table;
  const auto add = [&](std::string label, const std::vector<std::string>& sentences) {
    for (const std::string& sentence : sentences) table.add({std::exchange(label, ""), sentence});
  };
  add("Varied", descriptions_of(search.problem));
  add("Took", {conclusion.effort});
  add("Verified", conclusion.verified);
  add("Assumed", conclusion.assumed);
  add("Note", conclusion.notes);
  return finding.text() + "\n" + (search.optimum.is_feasible() ? front_table(search) : "") +
         table.text();
}

json::object search_json(const Search& search) {
  const auto& [problem, trials, sweep, optimum, conclusion] = search;
  json::array front;
  for (const Design& design : optimum.front)
    front.push_back(trial_json(problem, search.trial(design)));
  json::array designs;
  for (const Trial& trial : trials) designs.push_back(trial_json(problem, trial));
  const Trial& best = search.trial(optimum.best);
  const bool is_feasible = optimum.is_feasible();
  return {{"format", results::kSweepFormat},
          {"status", is_feasible ? "complete" : "infeasible"},
          {"scenario", sweep.scenario},
          {"finding", conclusion.finding},
          {"best", is_feasible ? json::value(design_json(problem, best.design)) : json::value()},
          {"runs", sweep.points.size()},
          {"converged", !optimum.is_cut_short},
          {"verified", json::value_from(conclusion.verified)},
          {"assumed", json::value_from(conclusion.assumed)},
          {"notes", json::value_from(conclusion.notes)},
          {"nearest_miss", is_feasible ? json::value() : json::value(trial_json(problem, best))},
          {"front", std::move(front)},
          {"seeds", json::value_from(sweep.seeds)},
          {"designs", std::move(designs)},
          {"points", results::sweep_json(sweep).at("points")},
          {"config", best.config}};
}

std::string search_page(const Search& search) {
  constexpr std::size_t kMaxTrials = 2000;
  const auto& [problem, trials, sweep, optimum, conclusion] = search;
  json::array varied;
  json::object units;
  for (const VariedKey& key : problem.keys) {
    varied.emplace_back(key.name());
    if (key.metric()) units[key.name()] = key.metric()->page_unit;
  }
  for (const Column& column : measured_columns(problem))
    units[column.metric->name] = column.metric->page_unit;
  json::array aims;
  for (const Aim& aim : problem.aims) aims.emplace_back(aim.metric.name);
  json::array limits;
  for (const auto& [metric, relation, limit, times_best] : problem.requirements)
    limits.push_back(json::object{{"name", metric.name}, {"at", limit * metric.page_scale}});
  json::array shown;
  for (const Trial& trial : trials) {
    if (shown.size() < kMaxTrials || std::ranges::count(optimum.front, trial.design) > 0)
      shown.push_back(trial_data(search, trial));
  }
  const std::size_t left_out = trials.size() - shown.size();
  return report::html_page(
      {{"page", "search"},
       {"name", sweep.scenario},
       {"status", optimum.is_feasible() ? "complete" : "infeasible"},
       {"finding", conclusion.finding},
       {"lead", fmt::format("Varied {}. It took {}.", fmt::join(descriptions_of(problem), "; "),
                            conclusion.effort)},
       {"verified", report::sentences_data(conclusion.verified)},
       {"assumed", report::sentences_data(conclusion.assumed)},
       {"notes", report::sentences_data(conclusion.notes)},
       {"varied", std::move(varied)},
       {"units", std::move(units)},
       {"aims", std::move(aims)},
       {"limits", std::move(limits)},
       {"trials", json::object{{"items", std::move(shown)}, {"more", left_out}}},
       {"keys", report::keys_data(search.trial(optimum.best).config)}});
}

}  // namespace weft::search
