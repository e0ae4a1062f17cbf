#include "weft/switch/routing.h"

#include <cmath>

#include "weft/switch/lookup/adaptive_routing.h"
#include "weft/switch/lookup/dynamic_routing.h"
#include "weft/switch/lookup/hashed_routing.h"
#include "weft/switch/resilience/remote_queues.h"

namespace weft {
namespace {

class StaticRouting final : public Routing {
 public:
  explicit StaticRouting(const RoutingContext& context) : table_(context.table) {}

  RoutingTraits traits() const override {
    RoutingTraits traits = RoutingTraits::reading_nothing();
    traits.reads_lft = traits.keeps_order = traits.is_stateless = true;
    return traits;
  }
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override {
    return table_.fixed_port(packet.destination, group);
  }

 private:
  const ForwardingTable& table_;
};

/// For each leaf, the port that has carried the fewest bytes to it; among equals, in turn.
class SprayRouting final : public Routing {
 public:
  explicit SprayRouting(const RoutingContext& context)
      : table_(context.table), remote_(context.remote), turns_(context.table.group_of_leaf.size()) {
    RandomStream random(context.seed);
    for (Turn& turn : turns_) turn.position = static_cast<std::uint32_t>(random.below(1U << 16));
  }

  RoutingTraits traits() const override {
    RoutingTraits traits = RoutingTraits::reading_nothing();
    traits.spreads_evenly = true;
    return traits;
  }

  std::uint16_t pick(const Packet& packet, std::uint16_t group) override {
    const std::vector<std::uint16_t>& ports = table_.groups[group];
    const std::uint32_t leaf = table_.leaf_of(packet.destination);
    Turn& turn = turns_[leaf];
    turn.bytes.resize(ports.size());
    std::size_t index = turn.position % ports.size();
    for (std::size_t step = 1; step < ports.size(); ++step) {
      const std::size_t other = (turn.position + step) % ports.size();
      if (turn.bytes[other] < turn.bytes[index]) index = other;
    }
    turn.bytes[index] += remote_ != nullptr && remote_->is_active()
                             ? weighed(packet.wire_bytes, ports, index, leaf)
                             : packet.wire_bytes;
    turn.position = static_cast<std::uint32_t>(index + 1);
    return ports[index];
  }

 private:
  struct Turn {
    std::uint32_t position = 0;
    std::vector<std::uint64_t> bytes;  // by place in the group
  };

  // In a damaged fabric, bytes count for more on a path with longer queues.
  std::uint64_t weighed(std::uint32_t bytes, const std::vector<std::uint16_t>& ports,
                        std::size_t index, std::uint32_t leaf) const {
    constexpr float kMaxHalvings = 4;
    const auto wait = [&](std::uint16_t port) {
      return remote_->here(port) + remote_->beyond(port, leaf);
    };
    const float longer = wait(ports[index]) - wait(std::ranges::min(ports, {}, wait));
    return static_cast<std::uint64_t>(static_cast<float>(bytes) *
                                      std::exp2(std::min(longer, kMaxHalvings)));
  }

  const ForwardingTable& table_;
  const RemoteQueues* remote_;
  std::vector<Turn> turns_;
};

}  // namespace

Registry<Routing, RoutingContext>& routing_policies() {
  using Policies = Registry<Routing, RoutingContext>;
  static Policies policies{Policies::entry<StaticRouting>("static"),
                           Policies::entry<HashedRouting>("ecmp"),
                           Policies::entry<EngineeredRouting>("engineered"),
                           Policies::entry<AdaptiveRouting>("adaptive"),
                           Policies::entry<FlowletRouting>("flowlet"),
                           Policies::entry<DynamicRouting>("dynamic"),
                           Policies::entry<SprayRouting>("spray")};
  return policies;
}

// It asks a sample of the policy, made for a switch without ports.
RoutingTraits routing_traits(const SwitchConfig& config) {
  const ForwardingTable table;
  const QueueGrades grades(config.grading, 0);
  bool asked_for_quality = false;
  RoutingContext context{table, grades, config, Protocol::Roce};
  context.quality = [&asked_for_quality] {
    asked_for_quality = true;
    return nullptr;
  };
  const auto policy = routing_policies().make(config.routing, context, config.own);
  RoutingTraits traits = policy->traits();
  traits.keeps_order = policy->keeps_order();
  traits.reads_quality |= asked_for_quality;
  return traits;
}

}  // namespace weft
