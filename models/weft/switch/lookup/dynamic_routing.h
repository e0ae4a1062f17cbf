#pragma once

#include "weft/switch/routing.h"

namespace weft {

/// Dynamic load balancing for each packet: a random port among those of the best quality.
class DynamicRouting : public Routing {
 public:
  explicit DynamicRouting(const RoutingContext& context)
      : table_(context.table),
        quality_(context.quality()),
        remote_(context.remote),
        random_(context.seed) {}

  RoutingTraits traits() const override {
    RoutingTraits traits = RoutingTraits::reading_nothing();
    traits.spreads_evenly = true;
    return traits;
  }
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override;

 private:
  const ForwardingTable& table_;
  const PortQuality* quality_;
  const RemoteQueues* remote_;
  RandomStream random_;
};

/// The same choice, made only for a flow that has been silent for long enough not to be reordered.
class FlowletRouting final : public DynamicRouting {
 public:
  explicit FlowletRouting(const RoutingContext& context)
      : DynamicRouting(context),
        config_(context.config),
        protocol_(context.protocol),
        calendar_(context.calendar),
        flows_(context.table.groups.size()) {}

  RoutingTraits traits() const override {
    RoutingTraits traits = RoutingTraits::reading_nothing();
    traits.reads_hash = traits.keeps_order = traits.reads_flow_table = true;
    return traits;
  }
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override;

 private:
  struct Flow {
    Time last_seen{0};
    std::uint16_t port = kNoPort;
  };

  const SwitchConfig& config_;
  Protocol protocol_;
  const Calendar* calendar_;
  std::vector<std::vector<Flow>> flows_;  // by group, from its first use
};

}  // namespace weft
