#include "weft/cycle/platform.h"

#include <algorithm>
#include <map>

namespace weft::cycle {
namespace {

AggregationGroup::Neighbour neighbour(const runtime::RunState& run, const plan::Tree& tree,
                                      std::uint32_t chip, std::uint16_t port) {
  const topology::End end{topology::NodeKind::Switch, chip, port};
  return {port,
          {.local = run.address_of(end),
           .peer = run.address_of(run.scenario.graph.peer(end)),
           .number = tree.connection,
           .lane = tree.lane(),
           .framing = Framing::Aggregation,
           .protocol = run.scenario.protocol()}};
}

}  // namespace

std::vector<std::vector<AggregationGroup>> groups_by_switch(const runtime::RunState& run,
                                                            Engines& engines) {
  const scenario::Settings& settings = run.scenario.settings;
  std::vector<std::vector<AggregationGroup>> groups(run.scenario.graph.switches.size());
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> places;  // by switch and tree
  for (std::uint32_t index = 0; index < run.scenario.trees.size(); ++index) {
    const plan::Tree& tree = run.scenario.trees[index];
    std::vector<std::vector<std::uint32_t>> ranks_below;  // by node
    for (const topology::TreeNode& node : tree.nodes) {
      AggregationGroup group{.streams = tree.streams,
                             .engine = settings.engines.datapath,
                             .make_engine = engines.factory(node.switch_index, index),
                             .single_errors = settings.engines.single_errors,
                             .double_errors = settings.engines.double_errors,
                             .lost_at = run.scenario.faults.tree_lost_at(index),
                             .retry = settings.nic.retry,
                             .seed = run.scenario.seed() / "tree" / index / node.switch_index};
      places[{node.switch_index, index}] = std::uint32_t(groups[node.switch_index].size());
      if (const std::uint32_t first = tree.engines[ranks_below.size()]; first != index)
        group.shares_engine_of = places.at({node.switch_index, first});
      group.retry.window = tree.streams ? settings.aggregation.window : tree.operations;
      std::vector<std::uint32_t> ranks;
      for (const topology::TreeChild& child : node.children) {
        auto& edge =
            group.children.emplace_back(neighbour(run, tree, node.switch_index, child.port));
        edge.ranks =
            child.is_member ? std::vector{child.index} : std::move(ranks_below[child.index]);
        ranks.insert(ranks.end(), edge.ranks.begin(), edge.ranks.end());
      }
      std::sort(ranks.begin(), ranks.end());
      ranks_below.push_back(std::move(ranks));
      if (node.parent_port)
        group.parent = neighbour(run, tree, node.switch_index, *node.parent_port);
      groups[node.switch_index].push_back(std::move(group));
    }
  }
  return groups;
}

}  // namespace weft::cycle
