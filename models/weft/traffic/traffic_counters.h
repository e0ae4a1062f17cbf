#pragma once

#include "weft/core/durations.h"

namespace weft {

struct TrafficCounters {
  std::uint64_t sent = 0;
  std::uint64_t damaged = 0;
  std::uint64_t trimmed = 0;

  // Of the packets that arrived whole.
  std::uint64_t accepted = 0;
  std::uint64_t payload_bytes = 0;
  std::uint64_t wire_bytes = 0;  ///< with Ethernet's gap
  Uint128 network_picos = 0;     ///< from leaving the source's queue
};

/// Many generators may add to one tally, because its sums do not depend on their order.
struct TrafficTally {
  TrafficCounters counters;
  Durations latencies;  ///< from a packet's arrival at its source to its last byte at the sink
};

}  // namespace weft
