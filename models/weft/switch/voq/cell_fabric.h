#pragma once

#include "weft/switch/egress/egress.h"
#include "weft/switch/voq/egress_scheduler.h"
#include "weft/switch/voq/reassembly.h"
#include "weft/switch/voq/voqs.h"

namespace weft {

/// What makes a switch the leaf of a scheduled fabric. Everything from a host passes through it,
/// and so does everything that the fabric brings for one.
class CellFabric final : public sc_core::sc_module, private CellHost {
 public:
  CellFabric(const sc_core::sc_module_name& name, const SwitchParts& chip,
             const std::vector<PortConfig>& ports, Lookup& lookup, Mmu& mmu, Egress& egress);

  /// Takes a whole packet, which is still charged to its ingress port.
  void receive(PacketPtr packet);
  void on_departure(std::uint16_t port, const Departure& departure);

  const CellCounters& counters() const { return counters_; }
  std::uint64_t packets_held() const { return queues_.packets_held() + reassembly_.packets_held(); }

 private:
  void release(Packet& packet) override { mmu_.release(packet); }
  void send_to_fabric(PacketPtr packet) override;
  void send_to_host(PacketPtr packet) override;
  void send_control(PacketPtr packet) override;
  std::uint64_t queued_bytes(std::uint16_t port, unsigned lane) const override {
    return mmu_.queue_bytes(port, lane);
  }
  void signal_congestion(Packet& packet, std::uint64_t depth) override;

  /// Cells have left by one of the fabric's ports, or were dropped for want of a route.
  void on_cells_gone(const Departure& departure);

  Lookup& lookup_;
  Mmu& mmu_;
  Egress& egress_;
  const LinkPort& host_port_;  // the first, which stands for all
  CellCounters counters_;
  CellParts parts_;
  std::vector<std::unique_ptr<EgressScheduler>> schedulers_;  // by port; null for the fabric's
  Voqs queues_;
  Reassembly reassembly_;
  EventQueue<PacketPtr> local_control_;
};

}  // namespace weft
