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

/// Puts packets into the ports' queues. As they leave, it reads them from the buffer, takes them
/// through their pipes and rewrites their headers.
class Egress final : public sc_core::sc_module {
 public:
  /// `owner` hears of a dropped packet as of one that has left.
  Egress(const sc_core::sc_module_name& name, SwitchParts& chip, const SwitchSite& site,
         PortOwner& owner, Lookup& lookup, Mmu& mmu, Resilience& resilience);

  /// Counts a packet into its port's queue, wherever it waits.
  void expect(std::uint16_t port, const Packet& packet);
  void enqueue(std::uint16_t port, PacketPtr packet) {
    expect(port, *packet);
    chip_.ports[port]->send(std::move(packet));
  }

  /// Enqueues a packet that starts in this switch.
  void emit(std::uint16_t port, PacketPtr packet) {
    ++emitted_;
    enqueue(port, std::move(packet));
  }
  std::uint64_t packets_emitted() const { return emitted_; }

  /// Returns when the port may start its next packet.
  Time on_transmit(const LinkPort& link, Packet& packet, bool held_back);
  void drop_queue(std::uint16_t port, unsigned lane, DropReason reason);

  std::uint64_t packets_sent() const;
  void add_to(SwitchTimes& times) const;

 private:
  Time pace(const LinkPort& link, const Packet& packet);
  void drop(std::uint16_t port, PacketQueue packets, DropReason reason);

  SwitchParts& chip_;
  Time read_ahead_;
  std::vector<Pacer> pipes_;
  std::vector<std::uint16_t> pipe_of_port_;
  std::vector<SwitchTimes::Starved> starved_;
  Lookup& lookup_;
  Mmu& mmu_;
  Resilience& resilience_;
  std::unique_ptr<CsigStamper> csig_;
  PortOwner& owner_;
  std::uint64_t emitted_ = 0;
};

}  // namespace weft
