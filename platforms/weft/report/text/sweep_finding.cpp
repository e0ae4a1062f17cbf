#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/report/text/summary.h"
#include "weft/results/sweep.h"

namespace weft::report {
namespace {

using results::Sweep;

const Sweep::Spread& headline_of(const Sweep& sweep, const Sweep::Group& group) {
  return group.figures[sweep.headline].value();
}

std::string name_of(const Sweep& sweep, const Sweep::Group& group) {
  return sweep.is_comparison ? group.values.front() : results::label_of(sweep.axes, group.values);
}

/// The groups whose every seed completed, the best first.
std::vector<const Sweep::Group*> ranking(const Sweep& sweep) {
  std::vector<const Sweep::Group*> ranked;
  for (const Sweep::Group& group : sweep.groups) {
    if (group.complete == group.points.size() && group.figures[sweep.headline])
      ranked.push_back(&group);
  }
  const double sign = sweep.figures[sweep.headline].more_is_better ? -1 : 1;
  std::ranges::stable_sort(
      ranked, {}, [&](const auto* group) { return sign * headline_of(sweep, *group).mean; });
  return ranked;
}

std::string lead_over(const Sweep& sweep, const Sweep::Group& group) {
  const std::optional<double> ratio = times_slower(sweep, group);
  const std::string name = name_of(sweep, group);
  if (!ratio) return "faster than " + name;
  if (*ratio >= 1.1) return fmt::format("{:.2f} times as fast as {}", *ratio, name);
  if (*ratio < 1.001) return "less than 0.1% faster than " + name;
  return fmt::format("{:.1f}% faster than {}", 100 * (*ratio - 1), name);
}

std::string on_seeds(const Sweep& sweep, const Sweep::Group& best, const Sweep::Group& next) {
  if (best.points.size() == 1) return "";
  const Sweep::Spread& a = headline_of(sweep, best);
  const Sweep::Spread& b = headline_of(sweep, next);
  const bool overlap = a.min <= b.max && b.min <= a.max;
  return fmt::format(" Over {} its range {} that of {}{}.", count_of(best.points.size(), "seed"),
                     overlap ? "overlaps" : "does not overlap", name_of(sweep, next),
                     overlap ? ", so their order is not settled" : "");
}

std::string on_ranking(const Sweep& sweep, const std::vector<const Sweep::Group*>& ranked) {
  const Sweep::Figure& figure = sweep.figures[sweep.headline];
  const Sweep::Group& best = *ranked.front();
  const Sweep::Spread& spread = headline_of(sweep, best);
  const std::string value =
      fmt::format("a {} of {}", figure.label, readable_figure(figure, spread.mean));
  if (ranked.size() == 1) {
    const std::string range =
        fmt::format(", from {} to {} over {}", readable_figure(figure, spread.min),
                    readable_figure(figure, spread.max), count_of(best.points.size(), "seed"));
    return fmt::format("{} has {}{}.", sweep.axes.empty() ? "The scenario" : name_of(sweep, best),
                       value, best.points.size() > 1 ? range : "");
  }
  const auto next = std::find_if(ranked.begin(), ranked.end(), [&](const Sweep::Group* group) {
    return headline_of(sweep, *group).mean != spread.mean;
  });
  if (next == ranked.end()) return fmt::format("There is no difference: each has {}.", value);
  const auto equals = static_cast<std::size_t>(next - ranked.begin()) - 1;
  const std::string tie = equals == 0   ? ""
                          : equals == 1 ? ", level with " + name_of(sweep, *ranked[1])
                                        : ", level with " + count_of(equals, "other");
  const std::string last =
      *next == ranked.back() ? "" : ", and " + lead_over(sweep, *ranked.back());
  return fmt::format("{} is fastest{}, with {}: {}{}.{}", name_of(sweep, best), tie, value,
                     lead_over(sweep, **next), last, on_seeds(sweep, best, **next));
}

/// Where the fabric saturates, for each setting of the keys other than the load.
std::string on_saturation(const Sweep& sweep, const std::vector<const Sweep::Group*>& groups) {
  constexpr std::size_t kMaxCurves = 6;
  const auto figure = [&](const Sweep::Group* group, std::string_view name) {
    return group->figures[sweep.index_of(name)].value_or(Sweep::Spread{}).mean;
  };
  std::vector<Sweep::Axis> others = sweep.axes;
  const auto load = std::ranges::find(others, "workload.load", &Sweep::Axis::key) - others.begin();
  others.erase(others.begin() + load);
  std::map<std::string, const Sweep::Group*> highest;  // the point of each curve with the most load
  for (const Sweep::Group* group : groups) {
    std::vector<std::string> values = group->values;
    values.erase(values.begin() + load);
    const Sweep::Group*& last = highest[results::label_of(others, values)];
    if (last == nullptr || figure(group, "offered") > figure(last, "offered")) last = group;
  }
  std::vector<std::string> parts;
  for (const auto& [label, group] : highest) {
    if (parts.size() == kMaxCurves) break;
    const bool is_saturated = figure(group, "saturated") > 0;
    parts.push_back(fmt::format("{}{:.1f}%{}", is_saturated ? "" : "at least ",
                                100 * figure(group, is_saturated ? "accepted" : "offered"),
                                label.empty() ? "" : " with " + label));
  }
  return fmt::format("Saturation throughput is {}{}.", fmt::join(parts, "; "),
                     highest.size() > kMaxCurves ? "; and so on" : "");
}

}  // namespace

std::string readable_figure(const Sweep::Figure& figure, double value) {
  using enum Sweep::Figure::Unit;
  if (figure.unit == Nanoseconds) return readable_time(Time(std::llround(value * 1000)));
  if (figure.unit == Fraction) return fmt::format("{:.1f}%", 100 * value);
  if (figure.unit == Number && (value >= 100 || value == std::floor(value)))
    return readable_count(std::llround(value));
  const std::string digits =
      value >= 1 ? fmt::format("{:.2f}", value) : fmt::format("{:.3g}", value);
  return figure.unit == Number ? digits : digits + " GB/s";
}

std::optional<double> times_slower(const Sweep& sweep, const Sweep::Group& group) {
  if (!sweep.best || !group.figures[sweep.headline]) return std::nullopt;
  const double best = headline_of(sweep, sweep.groups[*sweep.best]).mean;
  const double own = headline_of(sweep, group).mean;
  if (best == 0 || own == 0) return std::nullopt;
  return sweep.figures[sweep.headline].more_is_better ? best / own : own / best;
}

std::string sweep_finding(const Sweep& sweep) {
  const std::size_t failed = sweep.failed_points();
  if (failed == sweep.points.size()) return "No point completed.";
  const std::vector<const Sweep::Group*> ranked = ranking(sweep);
  std::string text = ranked.empty() ? "Nothing can be ranked."
                     : sweep.is_synthetic() && sweep.varies("workload.load")
                         ? on_saturation(sweep, ranked)
                         : on_ranking(sweep, ranked);
  if (failed > 0)
    text += fmt::format(" {} of {} did not complete.", readable_count(failed),
                        count_of(sweep.points.size(), "point"));
  return text;
}

}  // namespace weft::report
