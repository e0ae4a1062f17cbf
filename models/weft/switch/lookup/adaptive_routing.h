#pragma once

#include "weft/switch/resilience/remote_queues.h"
#include "weft/switch/routing.h"

namespace weft {

/// For each packet, a random port among those of the best grade. A fixed tie-break would send
/// everything to one port for as long as the grades are stale.
class AdaptiveRouting final : public Routing {
 public:
  explicit AdaptiveRouting(const RoutingContext& context)
      : table_(context.table),
        grades_(context.grades),
        remote_(context.remote),
        random_(context.seed),
        best_(context.table.groups.size()) {}

  RoutingTraits traits() const override {
    RoutingTraits traits = RoutingTraits::reading_nothing();
    traits.reads_grades = traits.spreads_evenly = true;
    return traits;
  }
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override {
    if (remote_ != nullptr && remote_->is_active()) {
      return remote_->pick(packet, group, random_,
                           [this](std::uint16_t port) { return grades_.grade(port); });
    }
    BestPorts& best = best_[group];
    if (best.version != grades_.version()) refresh(best, group);
    return best.ports[random_.below(best.ports.size())];
  }

 private:
  struct BestPorts {
    std::uint64_t version = 0;
    std::vector<std::uint16_t> ports;
  };

  void refresh(BestPorts& best, std::uint16_t group) const {
    const std::vector<std::uint16_t>& ports = table_.groups[group];
    const std::uint8_t lowest = grades_.best_grade(ports);
    best.version = grades_.version();
    best.ports.clear();
    for (const std::uint16_t port : ports) {
      if (grades_.grade(port) == lowest) best.ports.push_back(port);
    }
  }

  const ForwardingTable& table_;
  const QueueGrades& grades_;
  const RemoteQueues* remote_;
  RandomStream random_;
  std::vector<BestPorts> best_;  // by group
};

}  // namespace weft
