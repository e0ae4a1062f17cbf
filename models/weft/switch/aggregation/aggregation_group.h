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

  EngineConfig engine;  ///< the switch fills in its clock, and its counts of children and trees
  EngineFactory make_engine;

  /// An earlier group of the switch, with as many children, whose engine this one uses instead.
  std::optional<std::uint32_t> shares_engine_of;

  /// The chances that an operand has one bit of a word flipped in the engine's buffer, and two.
  double single_errors = 0;
  double double_errors = 0;

  Time lost_at = kNever;  ///< when the manager tears the tree down
  RetryConfig retry;      ///< its window is also the number of results kept for resending
  Seed seed;
};

}  // namespace weft
