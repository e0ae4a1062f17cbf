#include "weft/search/problem.h"

#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/text.h"
#include "weft/results/json.h"
#include "weft/scenario/keys.h"

namespace weft::search {
namespace {

/// Gives a ConfigError the option that it came from.
template <class Read>
void read_from(const std::string& option, const Read& read) {
  try {
    read();
  } catch (const ConfigError& error) {
    throw InputError({printable(option.substr(0, 100))}, error.what());
  }
}

/// The scenario at either end of the values, between them, or as written: the first that is not
/// refused. If all are, `refusal` is the last one's cause.
std::optional<plan::Scenario> example_of(const Problem& problem, std::string& refusal) {
  const auto at = [&](std::size_t halves) {
    Design design;
    for (const VariedKey& key : problem.keys) design.push_back((key.size() - 1) * halves / 2);
    return problem.grid.at(problem.values(design)).document(0);
  };
  for (const scenario::Document& document : {at(0), at(2), problem.grid.base(), at(1)}) {
    try {
      return plan::resolve(document);
    } catch (const InputError& error) {
      refusal = error.what();
    } catch (const ConfigError& error) {
      refusal = error.what();
    }
  }
  return std::nullopt;
}

std::vector<std::string_view> model_columns(const workload::Job& job) {
  if (job.memory == 0) return {};
  if (job.measure == workload::Measure::FirstToken)
    return {"memory_share", "output_tokens_per_s", "token_mean_ns", "token_p99_ns"};
  if (job.campaign) return {"memory_share", "days"};
  return {"memory_share"};
}

/// The columns that a sweep of the scenario has, found by measuring a run in which nothing
/// happened.
std::vector<results::Sweep::Figure> columns_of(const std::optional<plan::Scenario>& example) {
  results::Measures measures;
  for (const Total& total : kTotals) measures.figures.emplace_back(total.name, 0);
  if (example) {
    results::Results idle;
    if (example->is_synthetic()) idle.synthetic.emplace().latency = results::Synthetic::Latency{};
    measures = results::measure(*example, idle, results::results_json(*example, idle));
    for (const workload::Job& job : example->workload.jobs) {
      const std::string prefix =
          example->workload.jobs.size() > 1 ? "job." + job.name + "." : "job_";
      for (const std::string_view name : model_columns(job)) {
        measures.figures.emplace_back(prefix + std::string(name), 0);
        if (&job == &example->workload.jobs.front())
          measures.figures.emplace_back("job_" + std::string(name), 0);
      }
      for (const results::Sweep::Figure& column : columns_of(std::nullopt)) {
        if (example->workload.jobs.size() > 1 && column.name.starts_with("job_"))
          measures.figures.emplace_back("job." + job.name + "." + column.name.substr(4), 0);
      }
    }
  }
  results::Sweep sweep{.points = {{}}};
  add_figures(sweep, {measures});
  return sweep.figures;
}

/// `refusal` is empty unless the scenario was refused, which leaves some of its columns unknown.
Metric find_metric(std::string_view name, const Parameters& keys,
                   const std::vector<results::Sweep::Figure>& columns, const std::string& refusal) {
  if (const Parameter* const key = keys.find(lower_case(name))) {
    if (std::optional<Metric> metric = key_metric(*key)) return *metric;
    throw ConfigError(key->key + " is not a number");
  }
  std::vector<std::string> names;
  for (const results::Sweep::Figure& column : columns) {
    if (column.name == name) return column_metric(column);
    names.push_back(column.name);
  }
  if (!refusal.empty()) {
    throw ConfigError(fmt::format("{} is not known as a column, as the scenario is refused: {}",
                                  quote(name), refusal));
  }
  const std::string listed = one_of(names);
  for (const Parameter& key : keys.all()) names.push_back(key.key);
  const std::string guess = nearest(name, names);
  throw ConfigError(
      fmt::format("{} is neither a key nor a column of this scenario's sweep.csv; {}", quote(name),
                  guess.empty() ? "a column is one of " + listed : "did you mean " + guess + "?"));
}

Requirement read_requirement(std::string_view text,
                             const std::function<Metric(std::string_view)>& metric_of) {
  const std::size_t start = std::min(text.find_first_of("<>=!"), text.size());
  const std::size_t end = std::min(text.find_first_not_of("<>=!", start), text.size());
  const std::string relation(text.substr(start, end - start));
  if (!std::set<std::string>{"<=", "<", ">=", ">", "=="}.contains(relation)) {
    throw ConfigError(
        "expected a name, one of <=, <, >=, > or ==, and a value, in quotes as in 'drops<=0'");
  }
  const Metric metric = metric_of(trim(text.substr(0, start)));
  const std::string_view value = trim(text.substr(end));
  if (!value.starts_with("best")) return {metric, relation, metric.parse(value)};
  const std::string_view margin = trim(value.substr(4));
  const double sign = relation == "<=" ? 1 : -1;
  if (!(relation == "<=" && margin.starts_with('+')) &&
      !(relation == ">=" && margin.starts_with('-')))
    throw ConfigError(
        "a limit that follows the best design is written as in 'NAME<=best+5%' or 'NAME>=best-5%'");
  return {metric, relation, 0, 1 + sign * parse_fraction(trim(margin.substr(1)))};
}

Space space_of(const Problem& problem) {
  Space space;
  for (const VariedKey& key : problem.keys) space.keys.push_back({key.size(), key.is_range()});
  for (const Aim& aim : problem.aims) {
    const auto key = std::ranges::find(problem.keys, aim.metric.name, &VariedKey::name);
    Space::Aim& added = space.aims.emplace_back();
    if (key != problem.keys.end())
      added = {key - problem.keys.begin(), aim.maximises ? Side::Higher : Side::Lower};
  }
  return space;
}

}  // namespace

Problem::Problem(const std::string& file, const sweep::GridOptions& options,
                 const std::vector<std::pair<std::string, bool>>& named_aims,
                 const std::vector<std::string>& required)
    : grid(file, options, false) {
  if (named_aims.empty() || named_aims.size() > 2)
    throw InputError({"usage"}, "a search needs one or two aims, from --minimise or --maximise");
  if (required.size() > Requirement::kMax)
    throw InputError({"--require"}, fmt::format("more than the limit of {}", Requirement::kMax));
  scenario::Settings settings;
  Parameters declared;
  settings.declare(declared);
  const auto read_keys = [&](const scenario::Settings& chips) {
    keys.clear();
    for (const results::Sweep::Axis& axis : grid.axes()) {
      read_from("--vary " + axis.key, [&] {
        if (axis.key == "sim.seed") throw ConfigError("a seed is no part of a design; use --seeds");
        keys.emplace_back(axis, declared.find(axis.key), chips);
      });
    }
  };
  // The ends of the ranges give an example, which knows the cells of spines and of varied chips.
  read_keys(grid.fixed_settings());
  std::string refusal;
  const std::optional<plan::Scenario> example = example_of(*this, refusal);
  if (example) read_keys(example->settings);

  const std::vector<results::Sweep::Figure> columns = columns_of(example);
  const auto metric_of = [&](std::string_view name) {
    return find_metric(name, declared, columns, example ? "" : refusal);
  };
  for (const auto& aim : named_aims) {
    read_from(aim.second ? "--maximise" : "--minimise", [&] {
      aims.push_back({metric_of(trim(aim.first)), aim.second});
      if (aims.size() > 1 && aims[0].metric.name == aims[1].metric.name)
        throw ConfigError(aims[0].metric.name + " is an aim twice");
    });
  }
  for (const std::string& text : required)
    read_from("--require " + text,
              [&] { requirements.push_back(read_requirement(text, metric_of)); });
  space = space_of(*this);
}

void Problem::set_aims(std::vector<Aim> wanted) {
  aims = std::move(wanted);
  space = space_of(*this);
}

std::vector<std::string> Problem::values(const Design& design) const {
  std::vector<std::string> chosen;
  chosen.reserve(keys.size());
  for (std::size_t key = 0; key < keys.size(); ++key)
    chosen.push_back(keys[key].value(design[key]));
  return chosen;
}

}  // namespace weft::search
