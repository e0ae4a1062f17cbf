#include "weft/topology/aggregation_tree.h"

#include <algorithm>
#include <tuple>

#include "weft/topology/switch_graph.h"

namespace weft::topology {
namespace {

/// A cable without a stated rate never counts as the bottleneck.
constexpr Rate kUnstated{~std::uint64_t{0}};

/// A switch of the tree other than the root, and its way to its parent.
struct Branch {
  std::uint32_t from = 0;
  Hop hop;
};

struct Plan {
  std::uint32_t root = 0;
  Rate slowest;
  std::vector<Branch> branches;  ///< deepest first

  bool beats(const Plan& other) const {
    return slowest != other.slowest ? slowest > other.slowest
                                    : branches.size() < other.branches.size();
  }
};

/// Whether a tree may take the cable at `from` into the switch at its other end.
bool may_enter(const Graph& graph, const TreeLimits& limits, const End& from) {
  const auto barred = [](const std::vector<bool>& list, std::uint32_t index) {
    return index < list.size() && list[index];
  };
  const End& to = graph.peer(from);
  return to.kind == NodeKind::Switch && graph.switches[to.node].can_reduce &&
         !barred(limits.barred_switches, to.node) &&
         !barred(limits.barred_cables, graph.node(from).ports[from.port].cable);
}

class Planner {
 public:
  Planner(const Graph& graph, std::vector<std::uint32_t> leaves, const TreeLimits& limits)
      : graph_(graph), leaves_(std::move(leaves)), hops_(switch_graph_of(graph)) {
    for (std::uint32_t from = 0; from < hops_.size(); ++from) {
      std::erase_if(hops_[from], [&](const Hop& hop) {
        return !may_enter(graph, limits, {NodeKind::Switch, from, hop.port});
      });
      keep_fastest_to_each_neighbour(from);
    }
  }

  /// The switches whose farthest leaf is nearest. Such a root never has just one child switch and
  /// no member, because that child would be a better root.
  std::vector<std::uint32_t> best_roots() {
    std::vector<std::uint32_t> depth(hops_.size());
    for (const std::uint32_t leaf : leaves_) {
      search_.run(hops_, leaf);
      for (std::size_t index = 0; index < depth.size(); ++index)
        depth[index] = std::max(depth[index], search_.distance[index]);
    }
    const std::uint32_t min = *std::ranges::min_element(depth);
    std::vector<std::uint32_t> roots;
    for (std::uint32_t index = 0; min != kUnreached && index < depth.size(); ++index) {
      if (depth[index] == min) roots.push_back(index);
    }
    return roots;
  }

  Plan plan_from(std::uint32_t root) {
    search_.run(hops_, root);
    measure_widths();
    Plan plan{root, kUnstated};
    std::vector<std::vector<std::uint32_t>> levels(search_.distance[search_.order.back()] + 1);
    std::vector<bool> in_tree(hops_.size());
    for (const std::uint32_t leaf : leaves_) {
      plan.slowest = std::min(plan.slowest, width_[leaf]);
      levels[search_.distance[leaf]].push_back(leaf);
      in_tree[leaf] = true;
    }
    std::vector<std::uint32_t> could_adopt(hops_.size());
    for (std::size_t depth = levels.size() - 1; depth > 0; --depth) {
      for (const std::uint32_t child : levels[depth]) {
        for (const Hop& hop : hops_[child]) {
          if (width_through(child, hop) >= plan.slowest) ++could_adopt[hop.to];
        }
      }
      for (const std::uint32_t child : levels[depth]) {
        const auto merit = [&](const Hop& hop) {
          const Rate width = width_through(child, hop);
          return std::tuple(width >= plan.slowest, bool{in_tree[hop.to]}, could_adopt[hop.to],
                            width);
        };
        const Hop& best = *std::ranges::max_element(hops_[child], {}, merit);
        plan.branches.push_back({child, best});
        if (!in_tree[best.to]) levels[depth - 1].push_back(best.to);
        in_tree[best.to] = true;
      }
    }
    return plan;
  }

 private:
  Rate rate_of(std::uint32_t from, const Hop& hop) const {
    return graph_.cable_at({NodeKind::Switch, from, hop.port}).rate.value_or(kUnstated);
  }

  void keep_fastest_to_each_neighbour(std::uint32_t from) {
    std::vector<Hop>& hops = hops_[from];
    std::ranges::sort(hops, [&](const Hop& a, const Hop& b) {
      return std::tuple(a.to, rate_of(from, b), a.port) <
             std::tuple(b.to, rate_of(from, a), b.port);
    });
    hops.erase(std::ranges::unique(hops, {}, &Hop::to).begin(), hops.end());
  }

  /// The rate at which a switch reaches the root by this hop: 0 if the hop leads no nearer.
  Rate width_through(std::uint32_t from, const Hop& hop) const {
    if (search_.distance[hop.to] >= search_.distance[from]) return {};
    return std::min(rate_of(from, hop), width_[hop.to]);
  }

  void measure_widths() {
    width_.assign(hops_.size(), {});
    width_[search_.order.front()] = kUnstated;
    for (const std::uint32_t from : search_.order) {
      for (const Hop& hop : hops_[from])
        width_[from] = std::max(width_[from], width_through(from, hop));
    }
  }

  const Graph& graph_;
  std::vector<std::uint32_t> leaves_;
  SwitchGraph hops_;
  Search search_;
  std::vector<Rate> width_;
};

AggregationTree assemble(const Graph& graph, std::span<const End> members, const Plan& plan) {
  struct Operand {
    std::uint32_t lowest_member;
    TreeChild child;
  };
  std::vector<std::vector<Operand>> operands(graph.switches.size());
  for (std::uint32_t member = 0; member < members.size(); ++member) {
    const End& leaf = graph.peer(members[member]);
    operands[leaf.node].push_back({member, {leaf.port, true, member}});
  }
  AggregationTree tree;
  const auto add_node = [&](std::uint32_t index, std::optional<std::uint16_t> parent_port) {
    std::ranges::sort(operands[index], {}, &Operand::lowest_member);
    tree.push_back({index, parent_port});
    for (const Operand& operand : operands[index]) tree.back().children.push_back(operand.child);
  };
  for (const Branch& branch : plan.branches) {
    const auto node = static_cast<std::uint32_t>(tree.size());
    add_node(branch.from, branch.hop.port);
    const End& parent = graph.peer({NodeKind::Switch, branch.from, branch.hop.port});
    operands[parent.node].push_back(
        {operands[branch.from].front().lowest_member, {parent.port, false, node}});
  }
  add_node(plan.root, std::nullopt);
  return tree;
}

}  // namespace

std::optional<AggregationTree> build_aggregation_tree(const Graph& graph,
                                                      std::span<const End> members,
                                                      const TreeLimits& limits) {
  std::vector<std::uint32_t> leaves;
  for (const End& member : members) {
    if (!may_enter(graph, limits, member)) return std::nullopt;
    leaves.push_back(graph.peer(member).node);
  }
  if (leaves.empty()) return std::nullopt;
  std::ranges::sort(leaves);
  leaves.erase(std::unique(leaves.begin(), leaves.end()), leaves.end());

  Planner planner(graph, std::move(leaves), limits);
  std::optional<Plan> best;
  for (const std::uint32_t root : planner.best_roots()) {
    Plan plan = planner.plan_from(root);
    if (!best || plan.beats(*best)) best = std::move(plan);
  }
  if (!best) return std::nullopt;
  return assemble(graph, members, *best);
}

}  // namespace weft::topology
