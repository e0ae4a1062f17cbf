#pragma once

#include <optional>
#include <vector>

#include "weft/core/random.h"
#include "weft/reduce/engine.h"
#include "weft/transport/connection.h"
#include "weft/transport/retry_config.h"

namespace weft {

/// A switch's place in one group's tree, as the aggregation manager sets it up.
struct AggregationGroup {
  struct Neighbour {
    std::uint16_t port = 0;
    Connection connection;
    std::vector<std::uint32_t> ranks;  ///< at or below a child, in rising order
  };

  std::vector<Neighbour> children;  ///< in the order that their operands combine
  std::optional<Neighbour> parent;

  /// A streaming tree is paced by link credits, so it needs its ports' lane to itself. A
  /// low-latency tree is paced by its hosts, who keep to retry.window segments, so it can share.
  bool streams = true;

  EngineConfig engine;  ///< its clock and its count of children are filled in by the switch
  EngineFactory make_engine;
  Time lost_at = kNever;  ///< when the manager tears the tree down
  RetryConfig retry;      ///< its window is also the number of results kept for resending
  Seed seed;
};

}  // namespace weft
