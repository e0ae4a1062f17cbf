#pragma once

#include <string>
#include <vector>

#include "weft/core/units.h"

/// What both timings measure, as plain values. Times are totals up to the run's finish.
namespace weft::runtime {

struct SoftwareState {
  bool finished = false;
  bool lost_work = false;
  Time sending{0};
  Time computing{0};
  Time overhead{0};
  Time first_work = kNever;
  Time last_due{0};
  std::uint64_t fabric_bytes_sent = 0;
  std::uint64_t scale_up_bytes_sent = 0;

  // A sentence for each operation that failed, and for each that is still waiting.
  std::vector<std::string> failures;
  std::vector<std::string> waits;
};

/// How long the parts of a host that serve one NIC were busy.
struct NicLoad {
  Time pcie_to_memory{0};
  Time pcie_from_memory{0};
  Time busiest_core{0};
};

struct HostMeasurements {
  SoftwareState software;
  std::uint64_t fabric_bytes = 0;      ///< received
  std::uint64_t scale_up_bytes = 0;    ///< received
  std::uint64_t wrong_flow_bytes = 0;  ///< with payload
  std::vector<NicLoad> nics;
  std::vector<Time> sending;  ///< by port
};

struct SwitchMeasurements {
  std::vector<Time> sending;  ///< by port
  Time reducing{0};           ///< of its busiest reduction engine
};

}  // namespace weft::runtime
