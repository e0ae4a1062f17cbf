#pragma once

#include "weft/link/link_config.h"

namespace weft::scenario {

/// How one kind of chip sets up its Ethernet ports.
struct PauseSettings {
  LaneMask lossless = 0;
  std::uint64_t headroom = 0;
  bool headroom_is_given = false;  ///< otherwise each port has what it needs
};

struct EthernetSettings {
  std::uint32_t priority = 3;
  PauseSettings at_switch;
  PauseSettings at_nic;
  std::uint64_t reserved = 0;
  std::uint64_t lossy_reserved = 0;
  std::uint64_t resume_offset = 0;
  Time reach = 1000_ms;
  bool reaction_is_given = false;  ///< otherwise each cable has that of its rate
  bool has_credits = false;
  LaneMask credited = 0;
  double fabric_speedup = 160.0 / 144;

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
