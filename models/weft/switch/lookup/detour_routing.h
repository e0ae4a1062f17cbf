#pragma once

#include "weft/switch/routing.h"

namespace weft {

/// Leaves the shortest path when its queues are more than twice as deep as a detour's, which
/// crosses two cables between groups in place of one.
class DetourRouting final : public Routing {
 public:
  DetourRouting(std::unique_ptr<Routing> minimal, const RoutingContext& context)
      : minimal_(std::move(minimal)), table_(context.table), grades_(context.grades) {}

  std::uint16_t pick(const Packet& packet, std::uint16_t group) override {
    // A packet may detour only at the hop after its leaf: a second detour could close a cycle of
    // buffers.
    if (packet.hops != 1) return minimal_->pick(packet, group);
    const std::uint16_t detour = table_.detour_of_leaf[table_.leaf_of(packet.destination)];
    const bool is_better =
        detour != ForwardingTable::kNoGroup && best_grade(group) > best_grade(detour) + 1;
    return minimal_->pick(packet, is_better ? detour : group);
  }

 private:
  unsigned best_grade(std::uint16_t group) const {
    return grades_.best_grade(table_.groups[group]);
  }

  std::unique_ptr<Routing> minimal_;
  const ForwardingTable& table_;
  const QueueGrades& grades_;
};

}  // namespace weft
