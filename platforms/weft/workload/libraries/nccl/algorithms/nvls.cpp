#include <bit>

#include "weft/workload/libraries/nccl/algorithms/double_tree.h"
#include "weft/workload/libraries/nccl/algorithms/sums.h"
#include "weft/workload/libraries/nccl/schedule.h"

// Every GPU stages its input. Each head loads its part as NVSwitch sums it, and stores the result
// by multicast. Between the two, a tree or SHARP sums over the nodes.
namespace weft::libraries::nccl {
namespace {

class NvlsChannel {
 public:
  NvlsChannel(const Schedule& schedule, std::uint32_t channel)
      : comm_(*schedule.comm),
        channel_(channel),
        is_tree_(schedule.choice.algorithm == Algorithm::NvlsTree),
        tree_(comm_.nodes(), channel % 2 == 1),
        loops_{schedule.share(schedule.bytes, channel), schedule.choice.chunk, comm_.nvls_heads} {}

  void add_to(Schedule& schedule) const {
    std::vector<WarpGroup> reduce(comm_.ranks(), {.warps = 5, .steps = loops_.count()});
    std::vector<WarpGroup> broadcast(comm_.ranks(), {.warps = 4, .steps = loops_.count()});
    const Schedule::Traffic traffic{channel_, loops_.count(), loops_.max_bytes()};
    for (std::uint32_t node = 0; node < comm_.nodes() && comm_.nodes() > 1; ++node) {
      for (std::uint32_t rail = 0; rail < comm_.nvls_heads; ++rail) {
        const std::uint32_t head = comm_.head(node, rail);
        if (!is_tree_) {
          reduce[head].sends =
              broadcast[head].receives = {schedule.connect_to_sharp(head, rail, traffic)};
          continue;
        }
        for (const std::uint32_t below : tree_.children[node]) {
          const std::uint32_t child = comm_.head(below, rail);
          reduce[head].receives.push_back(
              reduce[child].sends.emplace_back(schedule.connect(child, head, traffic).sender));
          broadcast[child].receives.push_back(
              broadcast[head].sends.emplace_back(schedule.connect(head, child, traffic).sender));
        }
      }
    }
    for (std::uint32_t node = 0; node < comm_.nodes(); ++node)
      add_node(schedule, node, reduce, broadcast);
  }

  void expect(const workload::Collective& coll,
              const workload::Method::VisitExpectation& visit) const {
    for (std::uint32_t rail = 0; rail < comm_.nvls_heads; ++rail) {
      Sum sum;
      std::vector<Sum::Term> nodes;
      for (std::uint32_t node = 0; node < comm_.nodes(); ++node) {
        std::vector<Sum::Term> inputs;
        for (const std::uint32_t rank : comm_.members(node)) inputs.push_back(Sum::input(rank));
        nodes.push_back(sum.of(std::move(inputs)));
      }
      const Sum::Term total = is_tree_ || nodes.size() == 1
                                  ? sum_below(sum, tree_.root, nodes)
                                  : sum.by_sharp(coll.offloads[rail], channel_, nodes);
      expect_each_loop(loops_, rail,
                       {.order = sum.ending_in(total), .holders = holders_of(coll, 0)}, visit);
    }
  }

 private:
  Sum::Term sum_below(Sum& sum, std::uint32_t node, const std::vector<Sum::Term>& nodes) const {
    Sum::Term total = nodes[node];
    for (const std::uint32_t child : tree_.children[node])
      total = sum.of({total, sum_below(sum, child, nodes)});
    return total;
  }

  void add_node(Schedule& schedule, std::uint32_t node, std::vector<WarpGroup>& reduce,
                std::vector<WarpGroup>& broadcast) const {
    const auto gpus = static_cast<std::uint32_t>(comm_.members(node).size());
    const std::uint32_t staged = schedule.add_counter({node, gpus, 2 * channel_});
    const std::uint32_t stored = schedule.add_counter({node, comm_.nvls_heads, 2 * channel_ + 1});
    std::uint32_t rail = 0;
    for (const std::uint32_t rank : comm_.members(node)) {
      const bool is_head = rail < comm_.nvls_heads && rank == comm_.head(node, rail);
      const bool is_root = reduce[rank].sends.empty();
      const double copying = is_root || !is_tree_ ? 7.5 : 5.5;
      const auto copy = [loops = loops_](Move::Source source) {
        return [loops, source](std::uint64_t loop) {
          return Step{{Move{.extent = loops.whole(loop),
                            .source = source,
                            .sink = Move::Sink::Output,
                            .parts = loops.parts}}};
        };
      };
      schedule.add(rank, {.warps = copying + 0.5,
                          .steps = loops_.count(),
                          .step = copy(Move::Source::Input),
                          .adds_to = staged});
      schedule.add(rank, {.warps = copying - 0.5,
                          .steps = loops_.count(),
                          .step = copy(Move::Source::Output),
                          .waits_for = stored});
      reduce[rank].waits_for = staged;
      if (is_head) {
        (is_root ? reduce : broadcast)[rank].adds_to = stored;
        add_head(schedule, rank, rail++, std::move(reduce[rank]), std::move(broadcast[rank]));
        continue;
      }
      reduce[rank].warps = 0;
      reduce[rank].step = [loops = loops_](std::uint64_t loop) {
        return Step{{}, loops.whole(loop).bytes};
      };
      schedule.add(rank, std::move(reduce[rank]));
    }
  }

  void add_head(Schedule& schedule, std::uint32_t rank, std::uint32_t rail, WarpGroup reduce,
                WarpGroup broadcast) const {
    const bool is_root = reduce.sends.empty();
    if (is_root) reduce.sends = broadcast.sends;
    reduce.step = [loops = loops_, rail, is_root, from = all_of(reduce.receives),
                   to = all_of(reduce.sends)](std::uint64_t loop) {
      const Extent part = loops.part(loop, rail);
      return Step{{Move{part, Move::Source::NvSwitch, from,
                        is_root ? Move::Sink::NvSwitch : Move::Sink::None, to}},
                  loops.whole(loop).bytes + part.bytes};
    };
    schedule.add(rank, std::move(reduce));
    if (is_root) return;
    broadcast.step = [loops = loops_, rail, to = all_of(broadcast.sends)](std::uint64_t loop) {
      return Step{{Move{loops.part(loop, rail), Move::Source::None, 1, Move::Sink::NvSwitch, to}}};
    };
    schedule.add(rank, std::move(broadcast));
  }

  const Communicator& comm_;
  std::uint32_t channel_;
  bool is_tree_;
  NodeTree tree_;
  Loops loops_;
};

}  // namespace

void schedule_nvls(Schedule& schedule) {
  for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel)
    NvlsChannel(schedule, channel).add_to(schedule);
  schedule.loop_bytes =
      schedule.choice.chunk * schedule.choice.channels * schedule.comm->nvls_heads;
  schedule.depth = 2 + 2 * std::bit_width(schedule.comm->nodes());
  schedule.expect = [&schedule](const workload::Collective& coll, const auto& visit) {
    for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel)
      NvlsChannel(schedule, channel).expect(coll, visit);
  };
}

}  // namespace weft::libraries::nccl
