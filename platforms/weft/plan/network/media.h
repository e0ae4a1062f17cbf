#pragma once

#include <optional>

#include "weft/plan/scenario.h"

namespace weft::plan {

/// What the cables cost, of those whose medium is known.
struct MediaTotals {
  std::array<std::uint64_t, std::size(scenario::kMediumNames)> cables{};  ///< by Medium
  double watts = 0;
  std::optional<double> hours_between_failures;  ///< of any of them; none if they never fail

  bool empty() const { return cables == decltype(cables){}; }
};

MediaTotals media_totals(const Scenario& scenario);

inline std::string_view name_of(Medium medium) {
  return scenario::kMediumNames[static_cast<std::size_t>(medium)];
}

/// The power at one end of a cable.
double end_watts(const scenario::Settings& settings, Medium medium, Rate rate);

}  // namespace weft::plan
