#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "weft/search/search.h"

namespace weft::search {
namespace {

using results::PointStatus;

// The bits of Score::causes: one for each PointStatus, then this, then two for each requirement.
constexpr std::size_t kLacksMetric = std::size(results::kPointStatusNames);
constexpr double kUnknownMiss = std::numeric_limits<double>::infinity();

std::optional<double> resolved_value(const Metric& key, const boost::json::object& config) {
  const std::size_t dot = key.name.find('.');
  const boost::json::value* value = config.if_contains(key.name.substr(0, dot));
  if (value != nullptr && value->is_object())
    value = value->get_object().if_contains(key.name.substr(dot + 1));
  if (value == nullptr) return std::nullopt;
  return value->is_string() ? key.parse(value->get_string()) : value->to_number<double>();
}

class Judge {
 public:
  Judge(const Problem& problem, const Design& design, const std::vector<sweep::PointOutcome>& runs)
      : problem_(problem), runs_(runs), trial_{design} {
    configs_.reserve(runs.size());
    for (const sweep::PointOutcome& run : runs) configs_.push_back(run.parsed_config());
  }

  Trial trial() && {
    check_statuses();
    for (const Requirement& requirement : problem_.requirements) check(requirement);
    for (const Aim& aim : problem_.aims) measure(aim);
    const sweep::PointOutcome& first = runs_.front();
    trial_.warnings = first.warnings;
    std::ranges::copy(first.record.warnings, std::back_inserter(trial_.warnings));
    trial_.config = std::move(configs_.front());
    return std::move(trial_);
  }

 private:
  void fail(std::size_t bit, double miss, const std::string& cause) {
    // What else is wrong with a run that did not complete is of no interest.
    if (trial_.score.miss != kUnknownMiss)
      trial_.cause += (trial_.cause.empty() ? "" : "; ") + cause;
    trial_.score.causes |= std::uint64_t{1} << bit;
    trial_.score.miss += miss;
  }

  std::string on_seed(std::size_t run) const {
    return runs_.size() > 1 ? fmt::format(" with seed {}", problem_.grid.seed(run)) : "";
  }

  void check_statuses() {
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      const sweep::PointRecord& record = runs_[run].record;
      if (record.status == PointStatus::Complete) continue;
      const auto status = static_cast<std::size_t>(record.status);
      fail(status, kUnknownMiss,
           record.status == PointStatus::Invalid
               ? "it is refused: " + record.error
               : fmt::format("its run {}{}: {}", results::kPointStatusNames[status], on_seed(run),
                             record.error));
    }
  }

  std::optional<double> value_of(const Metric& metric, std::size_t run) const {
    for (std::size_t key = 0; key < problem_.keys.size(); ++key) {
      if (problem_.keys[key].name() == metric.name)
        return metric.parse(problem_.keys[key].value(trial_.design[key]));
    }
    if (metric.is_key) return resolved_value(metric, configs_[run]);
    for (const auto& [name, value] : runs_[run].record.measures.figures) {
      if (name == metric.name) return value;
    }
    return std::nullopt;
  }

  /// By seed; empty if any seed lacks it.
  std::vector<double> values_of(const Metric& metric) {
    std::vector<double> values;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (const std::optional<double> value = value_of(metric, run)) values.push_back(*value);
    }
    if (values.size() == runs_.size()) return values;
    if (trial_.score.miss != kUnknownMiss)
      fail(kLacksMetric, kUnknownMiss, "its results have no " + metric.name);
    return {};
  }

  void check(const Requirement& requirement) {
    const std::size_t bit = kLacksMetric + 1 + 2 * trial_.requirements.size();
    const std::vector<double> values = values_of(requirement.metric);
    const auto excess = [&](double value) {
      const double over = value - requirement.limit;
      return requirement.relation[0] == '<'   ? over
             : requirement.relation[0] == '>' ? -over
                                              : std::abs(over);
    };
    const auto worst = std::ranges::max_element(values, {}, excess);
    trial_.requirements.push_back(values.empty() ? std::nullopt : std::optional(*worst));
    if (values.empty() || requirement.is_met_by(*worst)) return;
    const bool is_too_high = requirement.relation == "==" && *worst > requirement.limit;
    fail(bit + (is_too_high ? 1 : 0),
         excess(*worst) / (requirement.limit > 0 ? requirement.limit : 1),
         fmt::format("{} is {}{}", requirement.metric.name, requirement.metric.format(*worst),
                     on_seed(worst - values.begin())));
  }

  void measure(const Aim& aim) {
    const std::vector<double> values = values_of(aim.metric);
    double& score = trial_.score.aims.at(trial_.aims.size());
    std::optional<double>& mean = trial_.aims.emplace_back();
    if (values.empty()) return;
    // A running mean, which is exact if the values are equal.
    mean = 0;
    for (std::size_t run = 0; run < values.size(); ++run)
      *mean += (values[run] - *mean) / static_cast<double>(run + 1);
    score = aim.maximises ? -*mean : *mean;
  }

  const Problem& problem_;
  const std::vector<sweep::PointOutcome>& runs_;
  std::vector<boost::json::object> configs_;
  Trial trial_;
};

}  // namespace

Trial judge(const Problem& problem, const Design& design,
            const std::vector<sweep::PointOutcome>& runs) {
  return Judge(problem, design, runs).trial();
}

}  // namespace weft::search
