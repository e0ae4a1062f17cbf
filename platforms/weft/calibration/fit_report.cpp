#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "weft/calibration/fit.h"
#include "weft/report/text/table.h"
#include "weft/results/json.h"
#include "weft/scenario/calibration_file.h"

namespace weft::calibration {
namespace {

constexpr std::string_view kStateNames[] = {"fitted", "given", "untested"};

std::string_view state_of(const Constant& constant) {
  return kStateNames[static_cast<std::size_t>(constant.state)];
}

std::string run_of(const Sweep& sweep) {
  return fmt::format("{} on {}", sweep.log.kind->name, count_of(sweep.log.ranks, "rank"));
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::vector<std::string> error_row(std::string log, std::string run, const Errors& errors) {
  return {std::move(run),
          std::to_string(errors.points),
          errors.points > 0 ? percent(errors.median_before) : "-",
          errors.points > 0 ? percent(errors.median_after) : "-",
          errors.points > 0 ? percent(errors.max_after) : "-",
          std::move(log)};
}

boost::json::object errors_json(const Errors& errors) {
  if (errors.points == 0) return {{"points", 0}};
  return {{"points", errors.points},
          {"median_error_before", errors.median_before},
          {"median_error", errors.median_after},
          {"max_error_before", errors.max_before},
          {"max_error", errors.max_after}};
}

}  // namespace

std::string fit_summary(const Fit& fit, const std::vector<Sweep>& sweeps) {
  report::Table constants;
  constants.add({"Constant", "Before", "After", "Change"});
  for (const Constant& constant : fit.constants) {
    constants.add({constant.key, constant.before, constant.after,
                   constant.state == Constant::State::Fitted
                       ? fmt::format("{:+}%", std::llround(100 * (constant.ratio - 1)))
                       : std::string(state_of(constant))});
  }
  report::Table errors;
  errors.add({"Run", "Points", "Before", "After", "Worst", "Log"});
  for (std::size_t sweep = 0; sweep < sweeps.size(); ++sweep)
    errors.add(
        error_row(sweeps[sweep].log.where.text(), run_of(sweeps[sweep]), errors_of(fit, sweep)));
  if (sweeps.size() > 1) errors.add(error_row("", "All", errors_of(fit)));
  return fmt::format(
      "Fitted the {} to {} of {}.\n\n{}\nMedian error on the points that were left out of the "
      "fit:\n\n{}",
      fit.chip, count_of(fit.fitted_points, "point"), count_of(sweeps.size(), "table"),
      constants.text(2), errors.text(2));
}

boost::json::object fit_json(const Fit& fit, const std::vector<Sweep>& sweeps) {
  boost::json::array constants;
  for (const Constant& constant : fit.constants) {
    constants.push_back(boost::json::object{{"key", constant.key},
                                            {"before", constant.before},
                                            {"after", constant.after},
                                            {"state", state_of(constant)}});
  }
  boost::json::array logs;
  for (std::size_t sweep = 0; sweep < sweeps.size(); ++sweep) {
    boost::json::array rows;
    for (const HeldOut& point : fit.held_out) {
      if (point.sweep != sweep) continue;
      rows.push_back(boost::json::object{{"bytes", point.measured.bytes},
                                         {"measured_time_ns", point.measured.nanoseconds},
                                         {"time_before_ns", point.before},
                                         {"time_ns", point.after}});
    }
    const readers::NcclSweep& log = sweeps[sweep].log;
    logs.push_back(boost::json::object{{"file", printable(log.where.source)},
                                       {"line", log.where.line},
                                       {"kind", log.kind->name},
                                       {"ranks", log.ranks},
                                       {"held_out", errors_json(errors_of(fit, sweep))},
                                       {"rows", rows}});
  }
  return {{"format", results::kFormat},
          {"gpu", fit.chip},
          {"constants", constants},
          {"fitted_points", fit.fitted_points},
          {"held_out", errors_json(errors_of(fit))},
          {"logs", logs}};
}

std::string fit_file(const Fit& fit, const std::vector<Sweep>& sweeps) {
  std::vector<std::string> comments{"Written by weft calibrate, for workload.calibration, from:"};
  for (const Sweep& sweep : sweeps)
    comments.push_back(fmt::format("  {}, {}", sweep.log.where.text(), run_of(sweep)));
  comments.push_back(fmt::format("The median error on the points left out was {}.",
                                 percent(errors_of(fit).median_after)));
  scenario::Preset calibration{.kind = scenario::PresetKind::Gpu,
                               .figures = {{"gpu.chip", fit.chip}}};
  for (const Constant& constant : fit.constants) {
    if (constant.state != Constant::State::Untested)
      calibration.figures.push_back({constant.key, constant.after});
  }
  return scenario::calibration_text(calibration, comments);
}

}  // namespace weft::calibration
