#pragma once

#include <array>
#include <set>

#include "weft/core/parameters.h"
#include "weft/topology/graph.h"

namespace weft::scenario {

using topology::Medium;

inline constexpr std::string_view kMediumNames[] = {"copper", "pluggable", "co-packaged"};

/// What each medium costs, besides its latency.
struct MediaSettings {
  struct Figures {
    double watts = 0;  ///< at each end, for each 800 Gb/s
    double fit = 0;    ///< a link's failures in a billion hours
  };
  std::array<Figures, std::size(kMediumNames)> figures;
  std::uint64_t copper_reach = 0;  ///< in millimetres

  void declare(Parameters& parameters);
};

/// A cable's latency, told by its length.
struct CableLength {
  std::uint64_t millimetres = 0;
  Medium medium = Medium::Pluggable;

  /// For a cable of which only the medium is known: within a rack, or across a hall.
  static CableLength typical(Medium medium);

  void declare(Parameters& parameters, const std::string& prefix);
  Time latency() const;
};

/// The names of the chips at a cable's ends, in either order. They may have wildcards.
struct CableEnds {
  std::string one;
  std::string other;

  void declare(Parameters& parameters, std::string key);
  bool match(const topology::Graph& graph, const topology::Cable& cable) const;

  /// The cause to report if no cable matches.
  std::string no_match(const topology::Graph& graph) const;
};

/// The fields of one entry of topology.cables or link.overrides.
struct CableSettings {
  CableEnds between;
  Rate rate;
  Time latency{0};
  CableLength length;
  double loss = 0;

  void declare(Parameters& parameters);

  /// What an entry that gave these fields says of its cables. Throws ConfigError if they conflict.
  topology::Cable properties(const std::set<std::string_view>& given) const;
};

}  // namespace weft::scenario
