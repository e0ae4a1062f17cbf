#include <algorithm>
#include <bit>

#include "weft/workload/collectives/plan.h"

namespace weft::workload {
namespace {

using Action = Move::Action;

// An in-order binary tree below node 0, in which the odd nodes are the leaves.
std::uint32_t parent_of(std::uint32_t node, std::uint32_t nodes) {
  const std::uint32_t bit = node & -node;
  const std::uint32_t above = (node - bit) | 2 * bit;
  return above < nodes ? above : node - bit;
}

std::vector<std::uint32_t> children_of(std::uint32_t node, std::uint32_t nodes) {
  std::vector<std::uint32_t> children;
  for (std::uint32_t distance = 1; distance < nodes; distance *= 2) {
    for (const std::uint32_t other : {node - distance, node + distance}) {
      if (other > 0 && other < nodes && parent_of(other, nodes) == node) children.push_back(other);
    }
  }
  return children;
}

// The tree joins the servers, and a chain joins the GPUs of each server. Odd channels shift the
// servers by one, so that the inner nodes of one tree are leaves of the other. Each pair of
// channels has its own rail.
Layout order_tree(const Collective& coll, std::uint32_t channel) {
  const Layout& layout = coll.layout;
  const auto root_at =
      static_cast<std::uint32_t>(std::ranges::find(layout.ranks, coll.root) - layout.ranks.begin());
  std::vector<std::uint32_t> servers = first_numbers(layout.groups());
  const bool is_rooted = coll.kind->has_root();
  if (is_rooted) std::ranges::rotate(servers, servers.begin() + layout.group_at(root_at));
  const auto moving = servers.begin() + (is_rooted ? 1 : 0);
  if (channel % 2 == 1 && moving != servers.end()) std::rotate(moving, moving + 1, servers.end());

  Layout rank_order;
  for (const std::uint32_t server : servers) {
    const auto first = layout.ranks.begin() + layout.starts[server];
    const std::uint32_t size = layout.length(server);
    const auto head = is_rooted && rank_order.ranks.empty() ? layout.ranks.begin() + root_at
                                                            : first + channel / 2 % size;
    std::rotate_copy(first, head, first + size, std::back_inserter(rank_order.ranks));
    rank_order.end_group();
  }
  return rank_order;
}

std::vector<std::uint32_t> positions_below(const Layout& rank_order, std::uint32_t position) {
  const std::uint32_t server = rank_order.group_at(position);
  std::vector<std::uint32_t> below;
  if (position + 1 < rank_order.starts[server + 1]) below.push_back(position + 1);
  if (position != rank_order.starts[server]) return below;
  for (const std::uint32_t child : children_of(server, rank_order.groups()))
    below.push_back(rank_order.starts[child]);
  return below;
}

constexpr std::uint32_t kMaxChildren = 3;

/// The first child's data lands in place.
Move upward(Action action, std::uint32_t peer, std::uint32_t child) {
  return {.action = action,
          .peer = peer,
          .tag = child,
          .landing = child == 0 ? Move::kInPlace : child - 1};
}

Plan plan_tree(const Collective& coll, const Layout& rank_order, std::uint32_t position) {
  const std::uint32_t server = rank_order.group_at(position);
  const std::uint32_t parent = position == 0 ? 0
                               : position == rank_order.starts[server]
                                   ? rank_order.starts[parent_of(server, rank_order.groups())]
                                   : position - 1;
  const std::vector<std::uint32_t> below = positions_below(rank_order, position);
  const bool climbs = coll.kind->input != Data::RootVector;
  Plan plan;
  if (climbs ? below.empty() : position == 0) plan.add(Move{Action::Load});
  for (std::uint32_t child = 0; climbs && child < below.size(); ++child)
    plan.add(upward(Action::Reduce, below[child], child));
  if (climbs && position > 0) {
    const std::vector<std::uint32_t> siblings = positions_below(rank_order, parent);
    const auto place = std::ranges::find(siblings, position) - siblings.begin();
    plan.add(upward(Action::Send, parent, static_cast<std::uint32_t>(place)));
  }
  if (coll.kind->output == Data::RootVector) return plan;
  if (position > 0) plan.add(Move{.action = Action::Receive, .peer = parent, .tag = kMaxChildren});
  for (const std::uint32_t child : below)
    plan.add(Move{.action = Action::Send, .peer = child, .tag = kMaxChildren});
  return plan;
}

Shape shape_tree(const Collective& coll) {
  const std::uint32_t servers = coll.layout.groups();
  const auto depth =
      static_cast<std::uint32_t>(std::bit_width(servers) + ceil_div(coll.ranks(), servers) - 1);
  const std::uint32_t landings = servers == coll.ranks() ? 1 : kMaxChildren - 1;
  return {1, coll.kind->reduces ? landings : 0, kMaxChildren + 1,
          coll.kind->has_root() ? depth : 2 * depth};
}

// Several senders meet at one receiver. A long chunk that waits there would block what its sender
// has for others, so chunks are shorter than a ring's.
std::uint64_t chunk_tree(const Collective& coll, const Shape& shape) {
  return std::min<std::uint64_t>(coll.bytes / 32 / shape.hops / (coll.channels / 2), 128_KiB);
}

}  // namespace

const Pattern kTreePattern{shape_tree, order_tree, plan_tree, chunk_tree};

}  // namespace weft::workload
