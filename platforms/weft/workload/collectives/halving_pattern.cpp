#include "weft/workload/collectives/plan.h"

#include <algorithm>
#include <bit>

namespace weft::workload {
namespace {

using Action = Move::Action;

/// Only a power of two of the ranks, the core, takes part in the exchanges. Each spare rank hands
/// its data to the core member just before it, and gets its result back from that member.
struct Core {
  explicit Core(const Collective& coll)
      : size(std::bit_floor(coll.ranks())),
        spares(coll.ranks() - size),
        owns_parts(coll.kind->has_equal_parts()) {}

  std::uint32_t position(std::uint32_t member) const { return member + std::min(member, spares); }
  std::uint32_t first_part(std::uint32_t member) const {
    return owns_parts ? position(member) : member;
  }
  std::uint32_t parts() const { return first_part(size); }

  /// The exchange over distance d lands at spacing() * (d - 1) in the scratch space.
  std::uint32_t spacing() const { return owns_parts && spares > 0 ? 2 : 1; }

  Move move(Action action, std::uint32_t peer, std::uint32_t member, std::uint32_t members) const {
    return {action, position(peer), first_part(member),
            first_part(member + members) - first_part(member)};
  }

  std::uint32_t size;
  std::uint32_t spares;
  bool owns_parts;
};

// If no rank owns a part, the order is bit-reversed, so that the largest exchange is between
// physical neighbours.
Layout order_halving(const Collective& coll, std::uint32_t /*channel*/) {
  const Core core(coll);
  Layout rank_order = {coll.layout.ranks};
  if (core.owns_parts) return rank_order;
  auto next = coll.layout.ranks.begin();
  for (std::uint32_t count = 0; count < core.size; ++count) {
    std::uint32_t member = 0;
    for (std::uint32_t bit = 1; bit < core.size; bit *= 2)
      member = 2 * member + ((count & bit) != 0 ? 1 : 0);
    for (std::uint32_t order = core.position(member); order < core.position(member + 1); ++order)
      rank_order.ranks[order] = *next++;
  }
  return rank_order;
}

Move with(Move move, std::uint32_t tag, std::uint32_t landing = Move::kInPlace) {
  move.tag = tag;
  move.landing = landing;
  return move;
}

Plan plan_halving(const Collective& coll, const Layout& /*rank_order*/, std::uint32_t position) {
  const Core core(coll);
  const bool halves = coll.kind->input != Data::OwnPart;
  const bool doubles = coll.kind->output != Data::OwnPart;
  const bool is_paired = position < 2 * core.spares;
  const bool is_spare = is_paired && position % 2 == 1;
  const std::uint32_t member = is_paired ? position / 2 : position - core.spares;
  const std::uint32_t spare = position | 1;
  const auto fold = [&](Action action, bool is_whole) {
    return Move{action, position ^ 1, is_whole ? 0 : spare, is_whole ? core.parts() : 1};
  };
  const std::uint32_t fold_landing = halves ? core.spacing() * (core.size - 1) : Move::kInPlace;

  Plan plan;
  plan.add(halves ? Move{Action::Load, 0, 0, core.parts()} : Move{Action::Load, 0, position});
  if (is_paired) {
    const Action action = is_spare ? Action::Send : halves ? Action::Reduce : Action::Receive;
    plan.add(with(fold(action, halves), 0, fold_landing));
  }
  std::uint32_t tag = 2;
  for (std::uint32_t distance = core.size / 2; halves && !is_spare && distance > 0;
       distance /= 2, ++tag) {
    const std::uint32_t peer = member ^ distance;
    const std::uint32_t landing = core.spacing() * (distance - 1);
    plan.add(with(core.move(Action::Send, peer, peer & -distance, distance), tag, landing));
    plan.add(with(core.move(Action::Reduce, peer, member & -distance, distance), tag, landing));
  }
  for (std::uint32_t distance = 1; doubles && !is_spare && distance < core.size;
       distance *= 2, ++tag) {
    const std::uint32_t peer = member ^ distance;
    plan.add(with(core.move(Action::Send, peer, member & -distance, distance), tag));
    plan.add(with(core.move(Action::Receive, peer, peer & -distance, distance), tag));
  }
  if (is_paired) plan.add(with(fold(is_spare ? Action::Receive : Action::Send, doubles), 1));
  return plan;
}

Shape shape_halving(const Collective& coll) {
  const Core core(coll);
  const std::uint32_t landings =
      core.spacing() * (core.size - 1) + (core.spares > 0 ? core.parts() : 0);
  return {core.parts(), coll.kind->reduces ? landings : 0,
          2 * static_cast<std::uint32_t>(std::bit_width(core.size))};
}

}  // namespace

const Pattern kHalvingPattern{shape_halving, order_halving, plan_halving};

}  // namespace weft::workload
