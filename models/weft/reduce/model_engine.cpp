#include "weft/reduce/model_engine.h"

#include <algorithm>

namespace weft {

ModelEngine::ModelEngine(const sc_core::sc_module_name& name, Domain& domain,
                         const EngineConfig& config)
    : Engine(name, domain, config),
      timer_(domain.calendar(), Phase::Engine, [this] { catch_up(); }),
      pending_(config.trees),
      last_turn_(config.trees - 1) {}

void ModelEngine::accept(const Segment& operand, std::int64_t first_cycle) {
  Fifo<Pending>& queue = pending_[operand.tree];
  const std::uint64_t position = operand.sequence - ledger(operand.tree).oldest();
  if (position == queue.size()) queue.push({0, config().beats(operand.bytes), config().children});
  Pending& pending = queue[position];
  pending.earliest_cycle =
      std::max(pending.earliest_cycle, first_cycle + config().latency(operand.child));
  pending.value.add(operand, config().children);
  if (--pending.operands_missing == 0 && position == 0) schedule();
}

const ModelEngine::Pending* ModelEngine::complete_oldest(std::uint32_t tree) const {
  const Fifo<Pending>& queue = pending_[tree];
  return queue.empty() || queue.front().operands_missing > 0 ? nullptr : &queue.front();
}

// No result can end sooner than it would with the exit to itself.
void ModelEngine::schedule() {
  for (std::uint32_t tree = 0; tree < config().trees; ++tree) {
    if (const Pending* const oldest = complete_oldest(tree)) {
      const std::int64_t first = std::max(exit_free_cycle_, oldest->earliest_cycle);
      timer_.no_later_than(clock().time_of(first + oldest->beats_left - 1));
    }
  }
}

// The tree whose beat leaves next, at `cycle` or before: the soonest, and of those the next in
// turn.
std::optional<std::uint32_t> ModelEngine::next_turn(std::int64_t cycle) const {
  std::optional<std::uint32_t> next;
  for (std::uint32_t step = 1; step <= config().trees; ++step) {
    const std::uint32_t tree = (last_turn_ + step) % config().trees;
    const Pending* const oldest = complete_oldest(tree);
    if (oldest == nullptr || std::max(exit_free_cycle_, oldest->earliest_cycle) > cycle) continue;
    next = tree;
    cycle = std::max(exit_free_cycle_, oldest->earliest_cycle) - 1;
  }
  return next;
}

void ModelEngine::catch_up() {
  const std::int64_t now = clock().cycle_at(timer_.now());
  while (const std::optional<std::uint32_t> tree = next_turn(now)) {
    Fifo<Pending>& queue = pending_[*tree];
    last_turn_ = *tree;
    exit_free_cycle_ = std::max(exit_free_cycle_, queue.front().earliest_cycle) + 1;
    if (--queue.front().beats_left == 0) deliver(queue.pop().value.result());
  }
  schedule();
}

}  // namespace weft
