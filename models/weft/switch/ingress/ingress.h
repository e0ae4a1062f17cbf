#pragma once

#include "weft/switch/ingress/ingress_pipe.h"
#include "weft/switch/lookup/lookup.h"
#include "weft/switch/mmu/mmu.h"

namespace weft {

/// Takes each port's packets through its pipe, and decides when they may start to leave.
class Ingress final : public sc_core::sc_module {
 public:
  struct Routed {
    PacketPtr packet;  ///< null if it must wait, or overran the port's buffer
    std::uint16_t output = kNoPort;
  };

  Ingress(const sc_core::sc_module_name& name, const SwitchParts& chip, const SwitchSite& site,
          Lookup& lookup, Mmu& mmu)
      : sc_module(name),
        chip_(chip),
        lookup_(lookup),
        mmu_(mmu),
        intake_{Clock(chip.config.clock), Clock(chip.config.clock).round_up(chip.config.latency),
                chip.config.forwarding == Forwarding::StoreAndForward},
        pipes_(ceil_div(site.ports.size(), chip.config.ports_per_pipe), IngressPipe(chip.config)) {
    for (std::size_t port = 0; port < site.ports.size(); ++port)
      ports_.push_back({static_cast<std::uint16_t>(port / chip.config.ports_per_pipe)});
  }

  const Intake& intake() const { return intake_; }
  const std::vector<IngressPipe>& pipes() const { return pipes_; }
  Time bank_stall() const { return bank_stall_; }

  /// For a port whose head packet has reached the end of the pipeline.
  Routed take(LinkPort& link, Time now) {
    Port& port = ports_[link.index()];
    if (!port.head_is_routed) {
      const Packet& head = link.head();
      port.output = lookup_.route(head, link);
      const std::uint32_t cells = mmu_.cells_for(head.wire_bytes);
      Time start = pipes_[port.pipe].admit(now, cells);
      if (const Time written = mmu_.write(link.index(), head, cells); written > start) {
        bank_stall_ += written - start;
        start = written;
      }
      if (!intake_.whole_packet)
        start = std::max(start, cut_through_start(head, link, port.output));
      if (start > now) {
        port.head_is_routed = true;
        link.hold_until(intake_.clock.round_up(start));
        return {};
      }
    }
    port.head_is_routed = false;
    PacketPtr packet = link.take();
    if (packet) ++packet->hops;
    return {std::move(packet), port.output};
  }

 private:
  struct Port {
    std::uint16_t pipe = 0;
    std::uint16_t output = kNoPort;  // of its head packet
    bool head_is_routed = false;     // and waits only for its time
  };

  // A faster output must start late enough not to run out of bytes. A block inside the switch needs
  // the whole packet.
  Time cut_through_start(const Packet& packet, const LinkPort& input, std::uint16_t output) const {
    const Time tail_ready = packet.last_byte + intake_.delay;
    if (output >= chip_.ports.size()) return tail_ready;
    const Rate rate = chip_.ports[output]->rate();
    return rate > input.rate_of(packet) ? tail_ready - rate.time_for(packet.wire_bytes) : 0_ps;
  }

  const SwitchParts& chip_;
  Lookup& lookup_;
  Mmu& mmu_;
  Intake intake_;
  std::vector<IngressPipe> pipes_;
  std::vector<Port> ports_;
  Time bank_stall_{0};
};

}  // namespace weft
