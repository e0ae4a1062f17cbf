#pragma once

#include "weft/transport/psn_tracker.h"

namespace weft {

class QueuePair;

/// Hardware that answers for a NIC's PsnTrackers, which are otherwise in its queue pairs.
class TrackerBlock {
 public:
  virtual ~TrackerBlock() = default;

  /// `now` is when the NIC acts on the answer.
  virtual TrackerAnswer track(QueuePair& pair, const TrackedPacket& packet, Time now) = 0;

  /// The queue pair receives no more.
  virtual void close(const QueuePair& pair) = 0;

  /// Ends the run, and returns the clock edges that were simulated.
  virtual std::uint64_t finish() = 0;
};

}  // namespace weft
