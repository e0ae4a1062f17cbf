#pragma once

#include "weft/switch/egress/csig_stamper.h"
#include "weft/switch/mmu/mmu.h"

namespace weft {

class Lookup;

/// Has a probe remember the longest queueing delay on its path.
inline void stamp_probe(Packet& probe, Time delay) {
  probe.probe.queue_delay =
      std::max(probe.probe.queue_delay, static_cast<std::uint32_t>(delay / 1_ns));
}

/// Puts packets into the ports' queues, and rewrites their headers as they leave.
class Egress final : public sc_core::sc_module {
 public:
  /// `owner` hears of a dropped packet as of one that has left.
  Egress(const sc_core::sc_module_name& name, const SwitchParts& chip, const SwitchSite& site,
         PortOwner& owner, Lookup& lookup, Mmu& mmu, Resilience& resilience);

  void enqueue(std::uint16_t port, PacketPtr packet);

  /// Enqueues a packet that starts in this switch.
  void emit(std::uint16_t port, PacketPtr packet) {
    ++emitted_;
    enqueue(port, std::move(packet));
  }
  std::uint64_t packets_emitted() const { return emitted_; }

  void on_transmit(const LinkPort& link, Packet& packet, bool held_back);
  void drop_queue(std::uint16_t port, unsigned lane, DropReason reason);

 private:
  const SwitchParts& chip_;
  Lookup& lookup_;
  Mmu& mmu_;
  Resilience& resilience_;
  std::unique_ptr<CsigStamper> csig_;
  PortOwner& owner_;
  std::uint64_t emitted_ = 0;
};

}  // namespace weft
