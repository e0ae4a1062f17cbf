#pragma once

#include "weft/switch/ingress/ingress_pipe.h"
#include "weft/switch/lookup/lookup.h"

namespace weft {

/// Takes each port's packets through its pipe, and decides when they may start to leave.
class Ingress final : public sc_core::sc_module {
 public:
  struct Routed {
    PacketPtr packet;  ///< null if it must wait, or overran the port's buffer
    std::uint16_t output = kNoPort;
  };

  Ingress(const sc_core::sc_module_name& name, const SwitchParts& chip, const SwitchSite& site,
          Lookup& lookup);

  const Intake& intake() const { return intake_; }
  const std::vector<IngressPipe>& pipes() const { return pipes_; }

  /// For a port whose head packet has reached the end of the pipeline.
  Routed take(LinkPort& link, Time now);

 private:
  struct Port {
    std::uint16_t pipe = 0;
    std::uint16_t output = kNoPort;  // of its head packet
    bool head_is_routed = false;     // and waits only for its time
  };

  Time cut_through_start(const Packet& packet, const LinkPort& input, std::uint16_t output) const;

  const SwitchParts& chip_;
  Lookup& lookup_;
  Intake intake_;
  std::vector<IngressPipe> pipes_;
  std::vector<Port> ports_;
};

}  // namespace weft
