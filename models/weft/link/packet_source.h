#pragma once

#include <span>

#include "weft/core/working_set.h"
#include "weft/link/link_config.h"
#include "weft/packet/packet_queue.h"

namespace weft {

/// The queues from which a port's transmitter pulls packets, one for each lane.
class PacketSource {
 public:
  virtual ~PacketSource() = default;

  std::span<const PacketQueue> lanes() const { return lanes_; }
  LaneMask backlogged() const { return backlogged_; }

  virtual void push(PacketPtr packet) = 0;

  /// Takes the head of one of the `ready` lanes, which are all backlogged.
  virtual PacketPtr pull(LaneMask ready) = 0;
  virtual PacketQueue flush(unsigned lane) = 0;

  virtual void add_state_to(WorkingSet& state) const = 0;
  virtual void add_policy_counters(OwnCounters& sums) const = 0;

 protected:
  std::span<const PacketQueue> lanes_;
  LaneMask backlogged_ = 0;  ///< the lanes that are not empty
};

}  // namespace weft
