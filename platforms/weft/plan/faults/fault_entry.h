#pragma once

#include <set>

#include "weft/core/random.h"
#include "weft/plan/faults/fault_plan.h"
#include "weft/scenario/keys/cable_settings.h"

namespace weft::plan {

/// The fields of one entry of the list of faults. Everything here throws ConfigError.
struct FaultEntry {
  using Given = std::set<std::string_view>;

  /// A cable, a switch or a plane. What one entry does to it, another can undo.
  struct Part {
    enum class Kind : std::uint8_t { Cable, Switch, Plane };

    Kind kind = Kind::Cable;
    std::uint32_t index = 0;

    auto operator<=>(const Part&) const = default;
  };

  Time at{0};
  scenario::CableEnds link;
  std::string chip;
  std::uint32_t plane = 0;
  std::uint32_t cable = 0;
  double share = 1;
  scenario::FaultState state = scenario::FaultState::Down;
  Rate rate;
  double rate_share = 0;  ///< in place of the rate, unless 0
  double loss = 0;
  Time duration = kNever;
  Time every{0};
  std::uint32_t count = 1;

  void declare(Parameters& parameters);

  /// Only those that say when it fails, and how.
  void declare_harm(Parameters& parameters);

  /// Refuses fields that do not go together, and fills in a flap's defaults.
  void complete(const Given& given);

  /// At least one, in order.
  std::vector<Part> parts(const topology::Graph& graph, const Given& given, Seed seed) const;
  std::string describe(const topology::Graph& graph, const std::vector<Part>& parts) const;

  /// Of a cable that is slow.
  Rate slowed(Rate full) const;
};

std::vector<std::uint32_t> cables_of(const topology::Graph& graph, FaultEntry::Part part);

}  // namespace weft::plan
