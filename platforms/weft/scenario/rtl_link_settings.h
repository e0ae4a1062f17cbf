#pragma once

#include <map>

#include "weft/axis/stream_pins.h"
#include "weft/scenario/keys/cable_settings.h"

namespace weft::scenario {

inline constexpr std::string_view kNoLinkDesign = "none";

/// A block of the user's RTL, and the cables that it is on.
struct RtlLinkSettings {
  std::string design_name =
      link_designs().empty() ? std::string(kNoLinkDesign) : link_designs().front().name;
  CableEnds between;
  std::uint32_t cable = 0;
  std::string direction = "forward";
  Frequency clock = 1000_MHz;
  std::uint32_t latency = 0;
  std::uint32_t timeout = 0;
  double stall = 0;
  bool has_fcs = false;
  bool corrupts = false;
  bool is_lossy = false;
  std::map<std::string, std::vector<Strap>> straps;  ///< by design

  void declare(Parameters& parameters);

  /// Null for none.
  const LinkDesign* design() const;
};

}  // namespace weft::scenario
