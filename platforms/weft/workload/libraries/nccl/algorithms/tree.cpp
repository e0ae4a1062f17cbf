#include <bit>

#include "weft/workload/libraries/nccl/algorithms/double_tree.h"
#include "weft/workload/libraries/nccl/algorithms/sums.h"
#include "weft/workload/libraries/nccl/schedule.h"

// The all-reduces that chain a node's GPUs: the double tree, and CollNetChain.
namespace weft::libraries::nccl {
namespace {

/// Some of a block's warps sum towards the root, while the rest pass results back.
class UpAndDown {
 public:
  UpAndDown(Schedule& schedule, std::uint32_t channel)
      : schedule_(schedule),
        loops_{schedule.share(schedule.bytes, channel), schedule.choice.chunk},
        traffic_{channel, loops_.count(), loops_.max_bytes()},
        up_(schedule.comm->ranks()),
        down_(up_.size()) {
    for (std::uint32_t node = 0; node < schedule.comm->nodes(); ++node) {
      const std::vector<std::uint32_t> chain = schedule.comm->chain(node, channel);
      for (std::size_t place = 1; place < chain.size(); ++place)
        join(chain[place], chain[place - 1]);
    }
  }

  void join(std::uint32_t child, std::uint32_t parent) {
    const Schedule::Ends rising = schedule_.connect(child, parent, traffic_);
    up_[child].sends.push_back(rising.sender);
    up_[parent].receives.push_back(rising.receiver);
    const Schedule::Ends falling = schedule_.connect(parent, child, traffic_);
    down_[parent].sends.push_back(falling.sender);
    down_[child].receives.push_back(falling.receiver);
  }

  void join_to_sharp(std::uint32_t head, std::uint32_t rail) {
    up_[head].sends = down_[head].receives = {schedule_.connect_to_sharp(head, rail, traffic_)};
  }

  void finish() {
    const double summing = schedule_.choice.protocol == Protocol::Simple ? 12 : 14;
    for (std::uint32_t rank = 0; rank < up_.size(); ++rank) {
      if (up_[rank].sends.empty()) {
        up_[rank].sends = down_[rank].sends;
        add(rank, up_[rank], kWarps, Move::Source::Input, Move::Sink::Output);
        continue;
      }
      add(rank, up_[rank], summing, Move::Source::Input, Move::Sink::None);
      add(rank, down_[rank], kWarps - summing, Move::Source::None, Move::Sink::Output);
    }
  }

 private:
  void add(std::uint32_t rank, WarpGroup group, double warps, Move::Source source,
           Move::Sink sink) {
    group.warps = warps;
    group.protocol = schedule_.choice.protocol;
    group.steps = loops_.count();
    group.step = [loops = loops_, source, sink, from = all_of(group.receives),
                  to = all_of(group.sends)](std::uint64_t loop) {
      return Step{{Move{loops.whole(loop), source, from, sink, to}}};
    };
    schedule_.add(rank, std::move(group));
  }

  Schedule& schedule_;
  Loops loops_;
  Schedule::Traffic traffic_;
  std::vector<WarpGroup> up_;  // by rank
  std::vector<WarpGroup> down_;
};

NodeTree tree_of(const Communicator& comm, std::uint32_t channel) {
  return {comm.nodes(), channel / comm.paths % 2 == 1};
}

Sum::Term sum_below(Sum& sum, const Communicator& comm, const NodeTree& tree, std::uint32_t node,
                    std::uint32_t channel) {
  Sum::Term total = sum.up(comm.chain(node, channel));
  for (const std::uint32_t child : tree.children[node])
    total = sum.of({total, sum_below(sum, comm, tree, child, channel)});
  return total;
}

/// `sum_of` gives a channel's result.
template <class SumOf>
void describe_chains(Schedule& schedule, SumOf sum_of) {
  const Communicator& comm = *schedule.comm;
  schedule.loop_bytes = schedule.choice.chunk * schedule.choice.channels;
  schedule.depth =
      2 * (static_cast<std::uint32_t>(comm.gpus_per_node()) + std::bit_width(comm.nodes()));
  schedule.expect = [&schedule, sum_of](const workload::Collective& coll, const auto& visit) {
    for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel) {
      Sum sum;
      const Extent share = schedule.share(schedule.bytes, channel);
      visit({share, share.address, sum.ending_in(sum_of(sum, coll, channel)), holders_of(coll, 0)});
    }
  };
}

}  // namespace

void schedule_tree(Schedule& schedule) {
  const Communicator& comm = *schedule.comm;
  for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel) {
    UpAndDown block(schedule, channel);
    const NodeTree tree = tree_of(comm, channel);
    for (std::uint32_t node = 0; node < comm.nodes(); ++node) {
      for (const std::uint32_t child : tree.children[node])
        block.join(comm.head(child, channel), comm.head(node, channel));
    }
    block.finish();
  }
  describe_chains(schedule, [&comm](Sum& sum, const auto& /*coll*/, std::uint32_t channel) {
    const NodeTree tree = tree_of(comm, channel);
    return sum_below(sum, comm, tree, tree.root, channel);
  });
}

void schedule_collnet_chain(Schedule& schedule) {
  const Communicator& comm = *schedule.comm;
  for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel) {
    UpAndDown block(schedule, channel);
    for (std::uint32_t node = 0; node < comm.nodes(); ++node)
      block.join_to_sharp(comm.head(node, channel), channel % comm.rails());
    block.finish();
  }
  describe_chains(
      schedule, [&comm](Sum& sum, const workload::Collective& coll, std::uint32_t channel) {
        std::vector<Sum::Term> nodes;
        nodes.reserve(comm.nodes());
        for (std::uint32_t node = 0; node < comm.nodes(); ++node)
          nodes.push_back(sum.up(comm.chain(node, channel)));
        return sum.by_sharp(coll.offloads[channel % comm.rails()], channel / comm.rails(), nodes);
      });
}

}  // namespace weft::libraries::nccl
