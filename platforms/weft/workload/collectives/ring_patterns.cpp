#include "weft/workload/collectives/plan.h"

#include <algorithm>

namespace weft::workload {
namespace {

using Action = Move::Action;

// Each channel enters and leaves a server through different GPUs, so that the channels use all of
// its NICs. A ring enters a server on the rail on which it left the previous one.
Layout order_ring(const Collective& coll, std::uint32_t channel) {
  const Layout& layout = coll.layout;
  const std::uint32_t servers = layout.groups();
  if (servers == 1) return layout;
  const auto rail_into = [&](std::uint32_t server) {
    return channel + (servers % 2 == 1 && server == servers - 1 ? 2 : server % 2);
  };
  Layout rank_order{.starts = layout.starts};
  for (std::uint32_t server = 0; server < servers; ++server) {
    const std::uint32_t* const ranks = &layout.ranks[layout.starts[server]];
    const std::uint32_t size = layout.length(server);
    const std::uint32_t entry = rail_into(server) % size;
    std::uint32_t exit = rail_into((server + 1) % servers) % size;
    if (exit == entry) exit = (entry + size - 1) % size;
    for (std::uint32_t step = 0; step < size; ++step) {
      if ((entry + step) % size != exit) rank_order.ranks.push_back(ranks[(entry + step) % size]);
    }
    rank_order.ranks.push_back(ranks[exit]);
  }
  return rank_order;
}

/// A ring of the positions first, first + stride and so on.
RingPass ring_of(std::uint32_t members, std::uint32_t own, std::uint32_t first,
                 std::uint32_t stride) {
  return {members, own, first + (own + members - 1) % members * stride,
          first + (own + 1) % members * stride};
}

RingPass pass_of(RingPass ring, std::uint32_t lead, const Move& move) {
  ring.lead = lead;
  ring.move = move;
  return ring;
}

Plan plan_ring(const Collective& coll, const Layout& /*rank_order*/, std::uint32_t position) {
  const std::uint32_t ranks = coll.ranks();
  const RingPass ring = ring_of(ranks, position, 0, 1);
  const std::uint32_t lead = coll.kind->output == Data::OwnPart ? ranks - 1 : 0;
  Plan plan;
  plan.add(Move{Action::Load, 0, (position + lead) % ranks});
  plan.add(pass_of(ring, lead, {coll.kind->reduces ? Action::Reduce : Action::Receive}));
  if (coll.kind->reduces_to_all())
    plan.add(pass_of(ring, 1, {.action = Action::Receive, .tag = ranks}));
  return plan;
}

Shape shape_ring(const Collective& coll) { return {coll.ranks(), 0, 2 * coll.ranks()}; }

// A broadcast starts at the root, and a reduction ends there.
Layout order_chain(const Collective& coll, std::uint32_t channel) {
  std::vector<std::uint32_t> ranks = order_ring(coll, channel).ranks;
  const auto root = std::ranges::find(ranks, coll.root);
  std::rotate(ranks.begin(), coll.kind->reduces ? root + 1 : root, ranks.end());
  return {std::move(ranks)};
}

Plan plan_chain(const Collective& coll, const Layout& /*rank_order*/, std::uint32_t position) {
  Plan plan;
  plan.add(position == 0
               ? Move{Action::Load}
               : Move{coll.kind->reduces ? Action::Reduce : Action::Receive, position - 1});
  if (position + 1 < coll.ranks()) plan.add(Move{Action::Send, position + 1});
  return plan;
}

Shape shape_chain(const Collective& /*coll*/) { return {}; }

std::uint64_t chunk_chain(const Collective& coll, const Shape& /*shape*/) {
  return coll.part(0).bytes / 8 / coll.channels;
}

// The ranks are ordered rail by rail, so that the parts which one rail handles are adjacent.
Layout order_rails(const Collective& coll, std::uint32_t /*channel*/) {
  const Layout& layout = coll.layout;
  Layout rank_order;
  for (std::uint32_t rail = 0; rail < layout.length(0); ++rail) {
    for (std::uint32_t server = 0; server < layout.groups(); ++server)
      rank_order.ranks.push_back(layout.ranks[layout.starts[server] + rail]);
    rank_order.end_group();
  }
  return rank_order;
}

// Each server reduce-scatters, each rail all-reduces its share, and each server all-gathers.
Plan plan_hierarchical(const Collective& coll, const Layout& rank_order, std::uint32_t position) {
  const std::uint32_t rails = rank_order.groups();
  const std::uint32_t servers = rank_order.length(0);
  const std::uint32_t rail = position / servers;
  const std::uint32_t server = position % servers;
  const std::uint32_t width = coll.offloads.empty() ? servers : 1;  // of a rail's share, in parts
  const RingPass inside = ring_of(rails, rail, server, servers);
  const RingPass across = ring_of(servers, server, rail * servers, 1);
  Plan plan;
  if (coll.kind->reduces) {
    plan.add(Move{Action::Load, 0, (rail + rails - 1) % rails * width, width});
    plan.add(pass_of(inside, rails - 1, {Action::Reduce, 0, 0, width}));
    coll.offloads.empty()
        ? plan.add(pass_of(across, servers - 1, {Action::Reduce, 0, rail * width, 1, rails, 0}))
        : plan.add(Move{Action::Aggregate, rail, rail});
  } else {
    plan.add(Move{Action::Load, 0, position});
  }
  if (coll.kind->output == Data::OwnPart) return plan;
  if (coll.offloads.empty())
    plan.add(pass_of(across, 0, {Action::Receive, 0, rail * width, 1, rails + servers}));
  plan.add(pass_of(inside, 0, {Action::Receive, 0, 0, width, rails + 2 * servers}));
  return plan;
}

Shape shape_hierarchical(const Collective& coll) {
  const std::uint32_t servers = coll.layout.groups();
  const std::uint32_t rails = coll.layout.length(0);
  const bool is_offloaded = !coll.offloads.empty();
  return {is_offloaded ? rails : coll.ranks(), is_offloaded || !coll.kind->reduces ? 0 : servers,
          2 * (rails + servers)};
}

std::uint64_t chunk_hierarchical(const Collective& coll, const Shape& shape) {
  return coll.part(0, shape.parts).bytes / (coll.offloads.empty() ? 8 : 32);
}

}  // namespace

const Pattern kRingPattern{shape_ring, order_ring, plan_ring};
const Pattern kChainPattern{shape_chain, order_chain, plan_chain, chunk_chain};
const Pattern kHierarchicalPattern{shape_hierarchical, order_rails, plan_hierarchical,
                                   chunk_hierarchical};

}  // namespace weft::workload
