#include "weft/workload/libraries/nccl/algorithms/sums.h"
#include "weft/workload/libraries/nccl/schedule.h"

// Every GPU scatters to its node's heads. Each head sums its part, has SHARP sum that over the
// nodes, and hands the result back.
namespace weft::libraries::nccl {
namespace {

Loops loops_for_heads(const Schedule& schedule, std::uint32_t channel) {
  return {schedule.share(schedule.bytes, channel), schedule.choice.chunk, schedule.comm->rails()};
}

void add_direct_node(Schedule& schedule, std::uint32_t node, std::uint32_t channel) {
  const Communicator& comm = *schedule.comm;
  const Loops loops = loops_for_heads(schedule, channel);
  const Schedule::Traffic traffic{channel, loops.count(), loops.max_bytes()};
  std::vector<WarpGroup> reduce(comm.rails(), {.warps = 9, .steps = loops.count()});
  std::vector<WarpGroup> broadcast(comm.rails(), {.warps = 4, .steps = loops.count()});
  for (const std::uint32_t rank : comm.members(node)) {
    WarpGroup scatter{.warps = 4, .steps = loops.count()};
    WarpGroup gather{.warps = 3, .steps = loops.count()};
    std::vector<std::uint32_t> rails;
    for (std::uint32_t rail = 0; rail < comm.rails(); ++rail) {
      const std::uint32_t head = comm.head(node, rail);
      if (head == rank) continue;
      rails.push_back(rail);
      reduce[rail].receives.push_back(
          scatter.sends.emplace_back(schedule.connect(rank, head, traffic).sender));
      broadcast[rail].sends.push_back(
          gather.receives.emplace_back(schedule.connect(head, rank, traffic).sender));
    }
    // A GPU that is no head gives the heads' warps to these two.
    if (rails.size() == comm.rails()) scatter.warps = gather.warps = kWarps / 2.0;
    for (const bool scatters : {true, false}) {
      WarpGroup& group = scatters ? scatter : gather;
      group.step = [loops, rails, scatters](std::uint64_t loop) {
        Step step;
        for (std::uint32_t index = 0; index < rails.size(); ++index) {
          const Extent part = loops.part(loop, rails[index]);
          step.moves.push_back(
              scatters ? Move{.extent = part, .source = Move::Source::Input, .to = 1U << index}
                       : Move{.extent = part, .from = 1U << index, .sink = Move::Sink::Output});
        }
        return step;
      };
      if (!rails.empty()) schedule.add(rank, std::move(group));
    }
  }
  for (std::uint32_t rail = 0; rail < comm.rails(); ++rail) {
    const std::uint32_t head = comm.head(node, rail);
    reduce[rail].sends =
        broadcast[rail].receives = {schedule.connect_to_sharp(head, rail, traffic)};
    const std::uint32_t others = all_of(reduce[rail].receives);
    reduce[rail].step = [loops, rail, others](std::uint64_t loop) {
      return Step{{Move{loops.part(loop, rail), Move::Source::Input, others, Move::Sink::None, 1}}};
    };
    broadcast[rail].step = [loops, rail, others](std::uint64_t loop) {
      return Step{
          {Move{loops.part(loop, rail), Move::Source::None, 1, Move::Sink::Output, others}}};
    };
    schedule.add(head, std::move(reduce[rail]));
    schedule.add(head, std::move(broadcast[rail]));
  }
}

workload::ReductionOrder direct_order(const Communicator& comm, const workload::Offload& offload,
                                      std::uint32_t rail, std::uint32_t channel) {
  Sum sum;
  std::vector<Sum::Term> nodes;
  for (std::uint32_t node = 0; node < comm.nodes(); ++node) {
    Sum::Term& total = nodes.emplace_back(Sum::input(comm.head(node, rail)));
    for (const std::uint32_t rank : comm.members(node)) {
      if (rank != comm.head(node, rail)) total = sum.of({total, Sum::input(rank)});
    }
  }
  return sum.ending_in(sum.by_sharp(offload, channel, nodes));
}

}  // namespace

void schedule_collnet_direct(Schedule& schedule) {
  const Communicator& comm = *schedule.comm;
  for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel) {
    for (std::uint32_t node = 0; node < comm.nodes(); ++node)
      add_direct_node(schedule, node, channel);
  }
  schedule.loop_bytes = schedule.choice.chunk * schedule.choice.channels * comm.rails();
  schedule.depth = kSlots;
  schedule.expect = [&schedule, &comm](const workload::Collective& coll, const auto& visit) {
    for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel) {
      for (std::uint32_t rail = 0; rail < comm.rails(); ++rail) {
        expect_each_loop(loops_for_heads(schedule, channel), rail,
                         {.order = direct_order(comm, coll.offloads[rail], rail, channel),
                          .holders = holders_of(coll, 0)},
                         visit);
      }
    }
  };
}

}  // namespace weft::libraries::nccl
