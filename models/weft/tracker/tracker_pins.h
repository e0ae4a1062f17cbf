#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "weft/transport/psn_tracker.h"

namespace weft {

/// From the edge that takes a command to the edge at which its answer can be taken.
inline constexpr std::uint32_t kTrackerLatency = 4;

struct TrackerCommand {
  std::uint32_t connection = 0;
  bool open = false;  ///< at the packet's PSN
  TrackedPacket packet;
};

/// The ports of rtl/tracker/reorder_tracker.sv. It starts out of reset.
class TrackerPins {
 public:
  virtual ~TrackerPins() = default;

  /// Gives an edge, with the command on the inputs whether or not it is valid. Returns the outputs
  /// after that edge.
  virtual std::optional<TrackerAnswer> clock(bool valid, const TrackerCommand& command) = 0;
  virtual void reset() = 0;
};

/// A Verilated tracker, and the parameters that it was built with.
struct TrackerDesign {
  std::uint32_t window = 0;
  std::uint32_t connections = 0;
  std::function<std::unique_ptr<TrackerPins>()> make;
};

/// The one that `nic.tracker` runs.
TrackerDesign& tracker_design();

}  // namespace weft
