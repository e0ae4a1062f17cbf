#pragma once

#include "weft/core/parameters.h"
#include "weft/scenario/keys/cable_settings.h"
#include "weft/topology/kinds.h"
#include "weft/topology/routing/routes.h"

namespace weft::scenario {

inline constexpr std::string_view kSwitchesKey = "topology.switches";
inline constexpr std::string_view kCablesKey = "topology.cables";

struct SiteSettings {
  std::uint32_t count = 1;
  std::uint64_t millimetres = 10'000'000;
  std::uint32_t cables = 0;
  Rate rate;
};

struct TopologySettings {
  std::string kind_name = "fat-tree";
  topology::Shape shape;
  bool takes_detours = true;
  SiteSettings sites;
  MediaSettings media;
  std::string file;
  std::string name;
  topology::RouteRule routes = topology::RouteRule::UpDown;

  const topology::Kind& kind() const { return *topology::find_kind(kind_name); }
  bool is_generated() const { return kind().generate != nullptr; }

  /// In one tree, no cable carries more than the traffic to or from one leaf.
  bool is_one_tree() const { return kind().is_tree && sites.count == 1; }

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
