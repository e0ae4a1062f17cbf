#include "weft/workload/libraries/mpi/patterns.h"

#include <bit>

namespace weft::libraries::mpi {
namespace {

using workload::Collective;
using workload::Layout;
using workload::Move;
using workload::Plan;
using Action = Move::Action;

/// Each step has a tag and a place in the scratch space, and one more tag brings the result.
workload::Shape shape_steps(const Collective& coll) {
  const auto steps = static_cast<std::uint32_t>(std::bit_width(coll.ranks() - 1));
  return {1, coll.kind->reduces ? steps : 0, steps + 1};
}

Move summand(Action action, std::uint32_t peer, std::uint32_t step) {
  return {.action = action, .peer = peer, .tag = step + 1, .landing = step};
}

Layout order_from_root(const Collective& coll, std::uint32_t /*channel*/) {
  std::vector<std::uint32_t> ranks = workload::first_numbers(coll.ranks());
  std::ranges::rotate(ranks, ranks.begin() + coll.root);
  return {std::move(ranks)};
}

// Beyond a power of two, the first even ranks hand their vectors to their odd neighbours.
Plan plan_doubling(const Collective& coll, const Layout& /*rank_order*/, std::uint32_t rank) {
  const std::uint32_t members = std::bit_floor(coll.ranks());
  const std::uint32_t spares = coll.ranks() - members;
  const bool is_paired = rank < 2 * spares;
  Plan plan;
  plan.add(Move{Action::Load});
  if (is_paired && rank % 2 == 0) {
    plan.add(summand(Action::Send, rank + 1, 0));
    plan.add(Move{Action::Receive, rank + 1});
    return plan;
  }
  if (is_paired) plan.add(summand(Action::Reduce, rank - 1, 0));
  const std::uint32_t member = is_paired ? rank / 2 : rank - spares;
  for (std::uint32_t distance = 1, step = spares > 0 ? 1 : 0; distance < members;
       distance *= 2, ++step) {
    const std::uint32_t other = member ^ distance;
    const std::uint32_t peer = other < spares ? 2 * other + 1 : other + spares;
    plan.add(summand(Action::Send, peer, step));
    plan.add(summand(Action::Reduce, peer, step));
  }
  if (is_paired) plan.add(Move{Action::Send, rank - 1});
  return plan;
}

// A position's parent lacks its lowest bit, and its children each add a lower one.
Plan plan_binomial(const Collective& coll, const Layout& /*rank_order*/, std::uint32_t position) {
  const bool climbs = coll.kind->input != workload::Data::RootVector;
  const std::uint32_t parent = position & (position - 1);
  const auto level = static_cast<std::uint32_t>(std::countr_zero(position));
  const std::uint32_t children =
      std::min<std::uint32_t>(level, std::bit_width(coll.ranks() - 1 - position));
  Plan plan;
  if (climbs || position == 0) plan.add(Move{Action::Load});
  for (std::uint32_t step = 0; climbs && step < children; ++step)
    plan.add(summand(Action::Reduce, position + (1U << step), step));
  if (climbs && position > 0) plan.add(summand(Action::Send, parent, level));
  if (coll.kind->output == workload::Data::RootVector) return plan;
  if (position > 0) plan.add(Move{Action::Receive, parent});
  for (std::uint32_t step = children; step > 0; --step)
    plan.add(Move{Action::Send, position + (1U << (step - 1))});
  return plan;
}

}  // namespace

const workload::Pattern kDoublingPattern{shape_steps, order_from_root, plan_doubling};
const workload::Pattern kBinomialPattern{shape_steps, order_from_root, plan_binomial};

}  // namespace weft::libraries::mpi
