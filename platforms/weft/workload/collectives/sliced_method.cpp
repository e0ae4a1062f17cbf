#include "weft/workload/collectives/methods.h"

#include <algorithm>

#include "weft/workload/collectives/slicing.h"

namespace weft::workload {
namespace {

using Action = Move::Action;

/// One rank's share of a collective that moves in slices, several of them at once.
class SlicedProgram final : public Program {
 public:
  explicit SlicedProgram(const Call& call)
      : call_(call), slicing_(call.coll), slices_(slicing_.slices()) {
    for (std::uint32_t index = 0; index < std::min<std::uint64_t>(call.coll.channels, slices_);
         ++index) {
      Channel& channel = channels_.emplace_back(Channel{call.coll.rank_order[index]});
      const std::vector<std::uint32_t>& ranks = channel.rank_order.ranks;
      const auto position = std::ranges::find(ranks, call.rank) - ranks.begin();
      channel.plan = slicing_.plan(channel.rank_order, static_cast<std::uint32_t>(position));
    }
  }

  void start(OperationGraph& graph) override {
    if (slices_ == 0) return;
    // The slices go in rounds of equal size, because a short last round would be bound by latency.
    std::uint64_t slots = ceil_div(slices_, ceil_div(slices_, call_.coll.chunks_in_flight));
    if (slots > channels_.size())
      slots = std::min<std::uint64_t>({ceil_div(slots, channels_.size()) * channels_.size(),
                                       slices_, call_.coll.chunks_in_flight});
    for (std::uint64_t slot = 0; slot < slots; ++slot) slots_.push_back({slot});
    wants_tree_.resize(slots);
    for (std::uint64_t slot = 0; slot < slots; ++slot) advance(graph, slot, kNoOperation);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    Cursor& cursor = slots_[note];
    const Channel& channel = channel_of(cursor);
    const Move move = channel.plan[cursor.move++];
    OperationId last = kNoOperation;
    if (move.action == Action::Reduce) {
      for (const auto& [extent, landing] :
           slicing_.pieces(channel.rank_order, move, cursor.slice)) {
        Combine combine{{call_.address + extent.address, extent.bytes}, call_.coll.reduction};
        if (move.landing != Move::kInPlace) combine.operand = call_.address + landing;
        last = graph.add(combine, {last});
      }
    }
    advance(graph, note, last);
  }

 private:
  struct Channel {
    const Layout& rank_order;
    Plan plan;
  };
  struct Cursor {
    std::uint64_t slice = 0;
    std::uint32_t move = 0;
  };

  const Channel& channel_of(const Cursor& cursor) const {
    return channels_[cursor.slice % channels_.size()];
  }

  std::uint32_t tag_of(const Cursor& cursor, const Move& move) const {
    return static_cast<std::uint32_t>(call_.coll.first_tag + cursor.slice * slicing_.shape.tags +
                                      move.tag);
  }

  // Adds operations up to the next one that the slot must wait for. Both ends skip empty moves.
  void advance(OperationGraph& graph, std::uint64_t slot, OperationId after) {
    for (Cursor& cursor = slots_[slot]; cursor.slice < slices_;
         cursor = {cursor.slice + slots_.size()}) {
      const Channel& channel = channel_of(cursor);
      for (; cursor.move < channel.plan.size(); ++cursor.move) {
        const Move move = channel.plan[cursor.move];
        const Slicing::Pieces pieces = slicing_.pieces(channel.rank_order, move, cursor.slice);
        if (pieces.empty()) continue;
        if (move.action == Action::Load) {
          for (const auto& [extent, landing] : pieces)
            after = graph.add(Load{{call_.address + extent.address, extent.bytes}, extent.address},
                              {after});
        } else if (move.action == Action::Send) {
          const OperationId sent = send(graph, cursor, move, pieces, after);
          if (cursor.move + 1 == channel.plan.size()) return graph.watch(sent, *this, slot);
        } else if (move.action == Action::Aggregate) {
          wants_tree_[slot] = true;
          return aggregate_in_turn(graph, after);
        } else {
          Receive receive{call_.coll.hosts[channel.rank_order.ranks[move.peer]],
                          tag_of(cursor, move)};
          for (const Slicing::Piece& piece : pieces) receive.bytes += piece.extent.bytes;
          return graph.await(receive, *this, slot, after);
        }
      }
    }
  }

  OperationId send(OperationGraph& graph, const Cursor& cursor, const Move& move,
                   const Slicing::Pieces& pieces, OperationId after) const {
    const Collective& coll = call_.coll;
    after = graph.add_overhead(coll.message_overhead, after);
    OperationId last = kNoOperation;
    for (const auto& [extent, landing] : pieces) {
      last = graph.add(Write{.host = coll.hosts[channel_of(cursor).rank_order.ranks[move.peer]],
                             .extent = {call_.address + extent.address, extent.bytes},
                             .tag = tag_of(cursor, move),
                             .stream = coll.first_stream +
                                       static_cast<std::uint32_t>(cursor.slice % coll.channels),
                             .remote_address = call_.address + landing},
                       {after});
    }
    return last;
  }

  void aggregate_in_turn(OperationGraph& graph, OperationId after) {
    for (std::uint64_t slot = next_aggregate_ % slots_.size(); wants_tree_[slot];
         slot = ++next_aggregate_ % slots_.size()) {
      wants_tree_[slot] = false;
      const Cursor& cursor = slots_[slot];
      const Channel& channel = channel_of(cursor);
      const Move move = channel.plan[cursor.move];
      const Offload& offload = call_.coll.offloads[move.peer];
      const Extent extent = slicing_.pieces(channel.rank_order, move, cursor.slice).front().extent;
      graph.await(Aggregate{{call_.address + extent.address, extent.bytes},
                            offload.trees[cursor.slice % offload.trees.size()],
                            offload.segment_bytes,
                            {call_.coll.reduction.combining()}},
                  *this, slot, after);
    }
  }

  Call call_;
  Slicing slicing_;
  std::uint64_t slices_;
  std::vector<Channel> channels_;
  std::vector<Cursor> slots_;  // with n slots, slot k takes slices k, k + n and so on

  // Every rank of a tree must send it the same slices in the same order.
  std::uint64_t next_aggregate_ = 0;
  std::vector<bool> wants_tree_;  // by slot
};

class SlicedMethod final : public Method {
 public:
  std::uint64_t footprint(const Collective& coll) const override {
    return Slicing(coll).footprint();
  }

  std::uint64_t tags(const Collective& coll) const override {
    const Slicing slicing(coll);
    return slicing.slices() * slicing.shape.tags;
  }

  double bytes_moved(const Collective& coll) const override {
    return static_cast<double>(coll.bytes) * (coll.ranks() - 1) *
           (coll.kind->reduces_to_all() ? 2 : 1);
  }

  void for_each_pair(const Collective& coll, const VisitPair& visit) const override {
    const Slicing slicing(coll);
    for (std::uint32_t channel = 0; channel < coll.channels; ++channel) {
      const Layout& rank_order = coll.rank_order[channel];
      for (std::uint32_t position = 0; position < coll.ranks(); ++position) {
        for (const std::uint32_t peer : slicing.plan(rank_order, position).destinations())
          visit(rank_order.ranks[position], rank_order.ranks[peer]);
      }
    }
  }

  std::unique_ptr<Program> program(const Call& call) const override {
    return std::make_unique<SlicedProgram>(call);
  }

  void for_each_expectation(const Collective& coll, const VisitExpectation& visit) const override {
    if (!coll.kind->has_data()) return;
    const Slicing slicing(coll);
    const std::uint64_t slices = slicing.slices();
    for (std::uint32_t channel = 0; channel < std::min<std::uint64_t>(coll.channels, slices);
         ++channel) {
      const Layout& rank_order = coll.rank_order[channel];
      std::vector<ReductionOrder> orders =
          coll.kind->reduces ? reduction_orders(slicing, channel) : std::vector<ReductionOrder>();
      for (std::uint32_t part = 0; part < slicing.shape.parts; ++part) {
        const Extent whole = slicing.part(rank_order, part);
        if (whole.bytes == 0) continue;
        const std::uint32_t owner = coll.kind->has_root() ? coll.root : rank_order.ranks[part];
        Expectation expected{.order = coll.kind->reduces ? std::move(orders[part]) : copy_of(owner),
                             .holders = holders_of(coll, owner)};
        for (std::uint64_t slice = channel; slice < slices; slice += coll.channels) {
          expected.extent = slicing.chunk(whole, slice);
          expected.input_offset = expected.extent.address;
          visit(expected);
        }
      }
    }
  }
};

}  // namespace

const Method& sliced_method() {
  static const SlicedMethod method;
  return method;
}

}  // namespace weft::workload
