#pragma once

#include <fmt/format.h>

#include <array>
#include <optional>
#include <string>

#include "weft/transport/psn_tracker.h"

namespace weft {

inline constexpr std::array<std::string_view, 6> kVerdictNames{
    "expected", "early", "duplicate", "early duplicate", "beyond the window", "opened"};

inline std::string text_of(const std::optional<TrackerAnswer>& answer) {
  if (!answer) return "no answer";
  const auto verdict = static_cast<std::size_t>(answer->verdict);
  return fmt::format("'{}' (cumulative PSN {}, advance {}, completions {}, acknowledge {:d})",
                     verdict < kVerdictNames.size() ? kVerdictNames[verdict] : "undefined",
                     answer->expected, answer->advance, answer->completions, answer->acknowledge);
}

}  // namespace weft
