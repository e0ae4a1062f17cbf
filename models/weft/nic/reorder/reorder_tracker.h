#pragma once

#include "weft/nic/placement.h"
#include "weft/nic/placement/placement_engine.h"

namespace weft {

struct ReorderState;

/// Checks data packets' PSNs. It discards duplicates, reports gaps, and passes each packet on to be
/// placed: at once, or from the reorder buffer when its turn has come.
class ReorderTracker final : public sc_core::sc_module {
 public:
  ReorderTracker(const sc_core::sc_module_name& name, NicParts& parts, PlacementEngine& placement);

  /// The packet holds credits of the queue pair's port until it is written, held or discarded.
  void receive(QueuePair& pair, PacketPtr packet);

  /// Drops what it holds for the queue pair.
  void clear(QueuePair& pair);

  const Placement& policy() const { return *policy_; }
  std::uint64_t packets_held() const { return held_packets_; }

 private:
  void receive_expected(QueuePair& pair, PacketPtr packet);
  bool advance(ReorderState& state, std::uint32_t psns);
  void receive_early(QueuePair& pair, PacketPtr packet, std::uint32_t distance);
  void receive_trimmed(QueuePair& pair, PacketPtr packet);
  void receive_stateless(QueuePair& pair, PacketPtr packet);
  void report_gap(QueuePair& pair);
  void watch_gap(QueuePair& pair);
  void on_silence();
  PacketPtr unhold(PacketPtr packet);

  NicParts& parts_;
  PlacementEngine& placement_;
  std::unique_ptr<Placement> policy_;
  Time last_arrival_{0};
  std::uint64_t held_bytes_ = 0;
  std::uint64_t held_packets_ = 0;
  Timer silence_;
  std::vector<QueuePair*> watched_;  // had a gap since the NIC was last silent
};

}  // namespace weft
