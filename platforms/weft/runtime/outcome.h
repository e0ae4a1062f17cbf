#pragma once

#include "weft/runtime/chip_states.h"
#include "weft/runtime/measurements.h"
#include "weft/runtime/run_state.h"

namespace weft::runtime {

struct DataVerdict {
  std::uint64_t wrong = 0;
  std::string digest;
};

/// A whole run that has ended, however many processes shared it and whatever its timing.
struct Outcome {
  /// How long a port was sending.
  Time busy(const topology::End& end) const {
    return (end.kind == topology::NodeKind::Host ? hosts[end.node].sending
                                                 : switches[end.node].sending)[end.port];
  }

  /// Cable by cable, `a` and then `b`.
  template <class Visit>
  void for_each_port(Visit visit) const {
    for (const topology::Cable& cable : run.scenario.graph.cables) {
      visit(cable.a);
      visit(cable.b);
    }
  }

  RunState& run;
  Time finish{0};
  Totals totals;
  std::vector<HostMeasurements> hosts;
  std::vector<SwitchMeasurements> switches;
  std::optional<ChipStates> chips;            ///< loose timing has no chips
  std::map<std::uint32_t, DataVerdict> data;  ///< by collective
  std::optional<std::string> failure;         ///< of RTL
  std::optional<results::Synthetic> synthetic;
  std::vector<results::RtlBlock> rtl_links;  ///< as Scenario::rtl_senders
  bool is_cut_short = false;  ///< programs have ended, and their background traffic has not
};

}  // namespace weft::runtime
