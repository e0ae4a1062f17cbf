#pragma once

#include "weft/core/registry.h"
#include "weft/nic/nic_config.h"
#include "weft/packet/wire.h"

namespace weft {

/// A NIC's policy for packets that arrive ahead of an earlier one.
class Placement {
 public:
  enum class Verdict : std::uint8_t { Discard, Hold, Place };

  virtual ~Placement() = default;

  /// Whether senders should let switches reorder their packets, and which headers those need.
  virtual bool tolerates_reordering() const = 0;
  virtual Framing framing() const { return Framing::Standard; }

  /// Whether it may hold packets back, and so has a use for nic.reorder_buffer.
  virtual bool holds_packets() const { return tolerates_reordering(); }

  /// `held_bytes` is the payload that the NIC holds back already.
  virtual Verdict on_early(const Packet& packet, std::uint64_t held_bytes) const = 0;
};

Registry<Placement, NicConfig>& placement_policies();

/// The plainest policy that places early packets, or that discards them.
std::string_view usual_placement(bool keeps_early_packets);

}  // namespace weft
