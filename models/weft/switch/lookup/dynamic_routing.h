#pragma once

#include "weft/switch/lookup/hashed_routing.h"
#include "weft/switch/resilience/remote_queues.h"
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
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override {
    const std::uint32_t leaf = table_.leaf_of(packet.destination);
    if (remote_ != nullptr && remote_->is_active()) {
      return remote_->pick(packet, group, random_,
                           [&](std::uint16_t port) { return quality_->band(port, leaf); });
    }
    const std::vector<std::uint16_t>& ports = table_.groups[group];
    std::uint8_t best = 0xff;
    std::uint32_t ties = 0;
    for (const std::uint16_t port : ports) {
      const std::uint8_t band = quality_->band(port, leaf);
      ties = band < best ? 1 : ties + (band == best ? 1 : 0);
      best = std::min(best, band);
    }
    std::uint64_t skipped = random_.below(ties);
    return *std::find_if(ports.begin(), ports.end(), [&](std::uint16_t port) {
      return quality_->band(port, leaf) == best && skipped-- == 0;
    });
  }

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
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override {
    flows_[group].resize(config_.balancing.table);
    Flow& flow = flows_[group][header_hash(protocol_, packet, config_.hashes_queue_pair) %
                               config_.balancing.table];
    const Time now = calendar_->now();
    if (flow.port == kNoPort || now - flow.last_seen > config_.balancing.idle_time)
      flow.port = DynamicRouting::pick(packet, group);
    flow.last_seen = now;
    return flow.port;
  }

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
