#pragma once

#include "weft/switch/aggregation/aggregation_node.h"
#include "weft/switch/crossbar/crossbar_core.h"
#include "weft/switch/egress/egress.h"
#include "weft/switch/ingress/ingress.h"
#include "weft/switch/lookup/lookup.h"
#include "weft/switch/mmu/mmu.h"
#include "weft/switch/resilience/resilience.h"
#include "weft/switch/voq/cell_fabric.h"

namespace weft {

/// A switch with a shared buffer, a crossbar or tiles. Packets are charged to their ingress ports.
/// This class only wires the blocks together, and each block has a folder of its own.
///
/// With a shared buffer, a packet costs two events. The first, at the end of the pipeline, routes
/// and enqueues it. The second, when its last byte has left, frees its cells, which returns its
/// credits or sends XON.
class Switch final : public Domain, private PortOwner {
 public:
  /// Throws ConfigError if the ports disagree, or set aside more than the buffer holds.
  Switch(const sc_core::sc_module_name& name, const SwitchConfig& config, SwitchSite site);

  std::size_t port_count() const { return parts_.ports.size(); }
  LinkPort& port(std::size_t index) { return *parts_.ports.at(index); }

  const Lookup& lookup() const { return lookup_; }
  QueueGrades& queues() { return lookup_.grades; }
  Resilience& resilience() { return resilience_; }
  const SwitchConfig& config() const { return parts_.config; }
  PacketTracer& tracer() { return parts_.tracer; }

  /// These are null if the switch has no such part.
  const CrossbarCore* crossbar() const { return crossbar_.get(); }
  const CellFabric* cell_fabric() const { return voq_.get(); }
  const AggregationNode* aggregation() const { return aggregation_.get(); }
  const PfcWatchdog* watchdog() const { return resilience_.watchdog(); }
  const FaultRecovery* recovery() const { return resilience_.recovery(); }

  SwitchCounters counters() const;

  /// These are as they stand at `time`, which is not before the domain's.
  PipelineCounters pipeline_counters(Time time) const;
  SwitchTimes times(Time time) const;

  /// The queues that still hold packets.
  std::vector<StuckQueue> stuck_queues() const;

  /// Adds the counters that its policies declare.
  void add_policy_counters(OwnCounters& sums) const;

  std::uint64_t cells_held() const { return mmu_.occupancy().held; }

  /// Packets that end here, and that start here, apart from a scheduled fabric's.
  std::uint64_t packets_consumed() const { return mmu_.packets_consumed(); }
  std::uint64_t packets_emitted() const { return egress_.packets_emitted(); }

 private:
  void add_port(PortConfig port);
  void on_arrival(LinkPort& port) override;
  Time on_transmit(LinkPort& port, Packet& packet, bool held_back) override;
  void on_departure(LinkPort& port, const Departure& departure) override;

  SwitchParts parts_;
  Ingress ingress_;
  Lookup lookup_;
  Mmu mmu_;
  std::unique_ptr<CellFabric> voq_;  // in a leaf of a scheduled fabric
  Egress egress_;
  std::unique_ptr<AggregationNode> aggregation_;  // if a tree passes through
  Resilience resilience_;
  std::unique_ptr<CrossbarCore> crossbar_;
};

}  // namespace weft
