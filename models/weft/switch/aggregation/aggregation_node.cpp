#include "weft/switch/aggregation/aggregation_node.h"

#include <algorithm>
#include <set>

namespace weft {

AggregationNode::AggregationNode(const sc_core::sc_module_name& name, Domain& domain,
                                 const SwitchConfig& config,
                                 const std::vector<AggregationGroup>& groups, Mmu& mmu,
                                 Egress& egress)
    : sc_module(name) {
  std::set<std::uint16_t> locked_ports;
  for (const AggregationGroup& group : groups) {
    for (const AggregationGroup::Neighbour& child : group.children) {
      if (mmu.is_lossy(child.port, child.connection.lane))
        throw ConfigError("an aggregation tree needs a lossless priority");
    }
    const auto index = static_cast<std::uint32_t>(groups_.size());
    const std::string group_name = "group" + std::to_string(index);
    groups_.push_back(std::make_unique<GroupNode>(group_name.c_str(), domain, mmu, egress,
                                                  engine_for(groups, index, domain, config.clock),
                                                  group, kFirstHolder + index));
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

SharedEngine& AggregationNode::engine_for(const std::vector<AggregationGroup>& groups,
                                          std::uint32_t index, Domain& domain, Frequency clock) {
  const AggregationGroup& group = groups[index];
  if (group.shares_engine_of) {
    const auto found = engines_.find(*group.shares_engine_of);
    if (found == engines_.end() || found->second.config().children != group.children.size())
      throw ConfigError("a tree can share only the engine of an earlier one with as many children");
    return found->second;
  }
  EngineConfig config = group.engine;
  config.clock = clock;
  config.children = static_cast<std::uint32_t>(group.children.size());
  config.trees = 1 + static_cast<std::uint32_t>(
                         std::ranges::count(groups, index, &AggregationGroup::shares_engine_of));
  const std::string engine_name = "unit" + std::to_string(index);
  return engines_.try_emplace(index, engine_name.c_str(), domain, config, group.make_engine)
      .first->second;
}

std::uint64_t AggregationNode::rtl_cycles() const {
  std::uint64_t cycles = 0;
  for (const auto& [group, engine] : engines_) cycles += engine.rtl_cycles();
  return cycles;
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
