#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>

#include "weft/switch/aggregation/group_node.h"

namespace weft {

/// SHARP in one switch: a GroupNode for each tree through it, and the engines that they share.
class AggregationNode : public sc_core::sc_module {
 public:
  /// Packets that the node emits have holders from here up, clear of any port's number.
  static constexpr std::uint32_t kFirstHolder = 1U << 16;

  /// Throws ConfigError if two streaming trees share a port, or a tree has a lossy priority.
  AggregationNode(const sc_core::sc_module_name& name, Domain& domain, const SwitchConfig& config,
                  const std::vector<AggregationGroup>& groups, Mmu& mmu, Egress& egress);

  bool has_edge(std::uint16_t port, std::uint32_t connection) const {
    return group_of_edge_.contains(edge_key(port, connection));
  }

  /// Takes a whole, undamaged packet whose holder is its ingress port.
  void receive(PacketPtr packet) {
    GroupNode& group = *group_of_edge_.at(edge_key(packet->holder, packet->queue_pair));
    group.receive(std::move(packet));
  }
  void on_departure(std::uint16_t port, const Departure& departure) {
    groups_[departure.holder - kFirstHolder]->on_departure(port, departure);
  }

  AggregationCounters counters() const;
  std::uint64_t rtl_cycles() const;
  const Replicator& replicator() const { return *replicator_; }
  const std::vector<std::unique_ptr<GroupNode>>& groups() const { return groups_; }

 private:
  static std::uint64_t edge_key(std::uint64_t port, std::uint32_t connection) {
    return port << 32 | connection;
  }

  SharedEngine& engine_for(const std::vector<AggregationGroup>& groups, std::uint32_t index,
                           Domain& domain, Frequency clock);

  std::map<std::uint32_t, SharedEngine> engines_;  // by the first group that uses each
  std::vector<std::unique_ptr<GroupNode>> groups_;
  boost::unordered_flat_map<std::uint64_t, GroupNode*> group_of_edge_;
  std::optional<EventQueue<GroupNode*>> tear_downs_;
  std::unique_ptr<Replicator> replicator_;
};

}  // namespace weft
