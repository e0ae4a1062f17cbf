#include "weft/switch/aggregation/aggregation_node.h"

#include <set>

namespace weft {

AggregationNode::AggregationNode(const sc_core::sc_module_name& name, Domain& domain,
                                 const SwitchConfig& config, std::vector<AggregationGroup> groups,
                                 Mmu& mmu, Egress& egress)
    : sc_module(name) {
  std::set<std::uint16_t> locked_ports;
  for (AggregationGroup& group : groups) {
    group.engine.clock = config.clock;
    group.engine.children = static_cast<std::uint32_t>(group.children.size());
    for (const AggregationGroup::Neighbour& child : group.children) {
      if (mmu.is_lossy(child.port, child.connection.lane))
        throw ConfigError("an aggregation tree needs a lossless priority");
    }
    const auto index = static_cast<std::uint32_t>(groups_.size());
    const std::string group_name = "group" + std::to_string(index);
    groups_.push_back(std::make_unique<GroupNode>(group_name.c_str(), domain, mmu, egress, group,
                                                  kFirstHolder + index));
    const auto add_edge = [&](const AggregationGroup::Neighbour& edge) {
      if (!group_of_edge_.emplace(edge_key(edge.port, edge.connection.number), groups_.back().get())
               .second) {
        throw ConfigError("two tree edges on one port need different connection numbers");
      }
      if (group.streams && !locked_ports.insert(edge.port).second)
        throw ConfigError("a port carries one streaming tree at most");
    };
    for (const AggregationGroup::Neighbour& child : group.children) add_edge(child);
    if (group.parent) add_edge(*group.parent);
  }
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (groups[index].lost_at == kNever) continue;
    if (!tear_downs_)
      tear_downs_.emplace(domain.calendar(), Phase::Memory, std::mem_fn(&GroupNode::tear_down));
    tear_downs_->add(groups[index].lost_at, groups_[index].get());
  }
  replicator_ = std::make_unique<Replicator>(domain.calendar(), config, egress);
  for (const auto& group : groups_) group->multicast_by(*replicator_);
}

AggregationCounters AggregationNode::counters() const {
  AggregationCounters total;
  for (const auto& group : groups_) {
    const AggregationCounters own = group->counters();
    for (const auto& counter : kAggregationCounters) total.*counter.field += own.*counter.field;
  }
  return total;
}

}  // namespace weft
