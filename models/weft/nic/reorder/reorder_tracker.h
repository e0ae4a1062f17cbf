#pragma once

#include "weft/nic/placement.h"
#include "weft/nic/placement/placement_engine.h"
#include "weft/nic/reorder/tracker_block.h"

namespace weft {

struct ReorderState;

/// Has each data packet's PSN judged, by its queue pair's PsnTracker or by a TrackerBlock, and acts
/// on the answer. It discards duplicates, reports gaps, and passes each packet on to be placed: at
/// once, or from the reorder buffer when its turn has come.
class ReorderTracker final : public sc_core::sc_module {
 public:
  ReorderTracker(const sc_core::sc_module_name& name, NicParts& parts, PlacementEngine& placement);

  /// The packet holds credits of the queue pair's port until it is written, held or discarded.
  void receive(QueuePair& pair, PacketPtr packet);

  /// Drops what it holds for the queue pair.
  void clear(QueuePair& pair);

  void track_with(std::unique_ptr<TrackerBlock> block) { block_ = std::move(block); }
  TrackerBlock* block() const { return block_.get(); }
  const Placement& policy() const { return *policy_; }
  std::uint64_t packets_held() const { return held_packets_; }

 private:
  bool admit_unreliable(QueuePair& pair, Packet& packet);
  void judge(QueuePair& pair, PacketPtr packet, std::int32_t distance);
  TrackerAnswer track(QueuePair& pair, const TrackedPacket& packet);
  void receive_expected(QueuePair& pair, PacketPtr packet, const TrackerAnswer& answer);
  bool advance(ReorderState& state, const TrackerAnswer& answer, std::uint32_t psns);
  void receive_early(QueuePair& pair, PacketPtr packet, std::uint32_t distance, bool is_held);
  void receive_duplicate(QueuePair& pair, PacketPtr packet);
  void receive_trimmed(QueuePair& pair, PacketPtr packet);
  void receive_stateless(QueuePair& pair, PacketPtr packet);
  void report_gap(QueuePair& pair);
  void watch_gap(QueuePair& pair);
  void on_silence();
  PacketPtr unhold(PacketPtr packet);

  NicParts& parts_;
  PlacementEngine& placement_;
  std::unique_ptr<Placement> policy_;
  std::unique_ptr<TrackerBlock> block_;
  Time last_arrival_{0};
  std::uint64_t held_bytes_ = 0;
  std::uint64_t held_packets_ = 0;
  Timer silence_;
  std::vector<QueuePair*> watched_;  // had a gap since the NIC was last silent
};

}  // namespace weft
