#include <algorithm>
#include <map>

#include "weft/workload/readers/msccl/msccl_plan.h"

namespace weft::readers {
namespace {

using workload::Collective;
using workload::copy_of;
using workload::Data;
using workload::Extent;
using workload::kNoOperation;
using workload::OperationGraph;
using workload::OperationId;
using Plan = MscclPlan;

/// A plan's memory and messages at one size. As in MSCCL's runtime, the algorithm runs once for
/// each slice of the chunks, so that a large chunk is forwarded while the rest of it arrives.
struct MscclLayout {
  MscclLayout(const Plan& plan, const Collective& coll)
      : protocol(plan.protocol),
        chunk_bytes(coll.bytes / plan.chunks),
        slice_bytes(chunk_bytes),
        staging_base(plan.places * chunk_bytes) {
    if (coll.chunk_bytes == 0 || chunk_bytes <= coll.chunk_bytes) return;
    const std::uint64_t element = size_of(coll.reduction.type);
    slice_bytes =
        ceil_div(chunk_bytes, ceil_div(chunk_bytes, coll.chunk_bytes) * element) * element;
    slices = ceil_div(chunk_bytes, slice_bytes);
  }

  /// The size of a message, including the flags of the LL and LL128 protocols.
  std::uint64_t on_wire(std::uint64_t bytes) const {
    if (protocol == Plan::Protocol::LL) return ceil_div(bytes, 4) * 8;
    return protocol == Plan::Protocol::LL128 ? ceil_div(bytes, 120) * 128 : bytes;
  }

  std::uint64_t bytes_in(std::uint64_t slice) const {
    return std::min(slice_bytes, chunk_bytes - slice * slice_bytes);
  }

  /// The offset of a message's staging buffer. No two messages share one, because a write may land
  /// early and may read its source late.
  std::uint64_t staging(std::uint32_t slot, std::uint32_t count, std::uint64_t slice) const {
    return staging_base + (slot * slices + slice * count) * on_wire(slice_bytes);
  }

  Plan::Protocol protocol;
  std::uint64_t chunk_bytes;
  std::uint64_t slice_bytes;
  std::uint64_t slices = 1;
  std::uint64_t staging_base;
};

/// One rank's thread blocks. Each has one step under way, and some writes that it has handed over.
class MscclProgram : public workload::Program {
 public:
  MscclProgram(const Plan& plan, const workload::Call& call)
      : plan_(plan),
        coll_(call.coll),
        rank_(call.rank),
        address_(call.address),
        layout_(plan, call.coll),
        blocks_(plan.gpus[call.rank]),
        cursors_(blocks_.size()) {}

  void start(OperationGraph& graph) override {
    const Plan::Span input = plan_.input(rank_);
    const std::uint64_t offset = input.first * layout_.chunk_bytes;
    const bool has_input = plan_.kind->input != workload::Data::RootVector || plan_.root == rank_;
    const Extent extent{address_ + offset, has_input ? input.count * layout_.chunk_bytes : 0};
    graph.watch(graph.add(workload::Load{extent, offset}), *this, note(0, kLoaded));
  }

  void resume(OperationGraph& graph, std::uint64_t noted) override {
    const auto block = static_cast<std::uint32_t>(noted / kEvents);
    if (noted % kEvents == kLoaded) {
      for (std::uint32_t each = 0; each < blocks_.size(); ++each) runnable_.push(each);
    } else if (noted % kEvents == kAcknowledged) {
      --cursors_[block].writes;
      runnable_.push(block);
    } else {
      finish_step(block);
    }
    while (!runnable_.empty()) advance(graph, runnable_.pop());
  }

 private:
  enum Event : std::uint8_t { kLoaded, kStepDone, kAcknowledged, kEvents };

  struct Cursor {
    std::uint64_t done = 0;  // steps, over all slices
    std::uint32_t writes = 0;
    bool is_busy = false;  // with a step, or waiting for another block's
    std::vector<std::uint32_t> waiters;
  };

  static std::uint64_t note(std::uint32_t block, Event event) {
    return std::uint64_t{block} * kEvents + event;
  }

  void finish_step(std::uint32_t block) {
    Cursor& cursor = cursors_[block];
    ++cursor.done;
    cursor.waiters.push_back(block);
    for (const std::uint32_t waiter : cursor.waiters) {
      cursors_[waiter].is_busy = false;
      runnable_.push(waiter);
    }
    cursor.waiters.clear();
  }

  void advance(OperationGraph& graph, std::uint32_t block) {
    Cursor& cursor = cursors_[block];
    const std::vector<Plan::Step>& steps = blocks_[block].steps;
    if (cursor.is_busy || cursor.done == steps.size() * layout_.slices) return;
    const std::uint64_t slice = cursor.done / steps.size();
    const Plan::Step& step = steps[cursor.done % steps.size()];
    if (step.action.sends && cursor.writes >= std::max(coll_.chunks_in_flight, 1U)) return;
    cursor.is_busy = true;
    if (step.awaited_block != Plan::kNone &&
        cursors_[step.awaited_block].done <=
            slice * blocks_[step.awaited_block].steps.size() + step.awaited_step) {
      return cursors_[step.awaited_block].waiters.push_back(block);
    }
    OperationId last = move_data(graph, blocks_[block], step, slice);
    if (step.action.sends) last = send(graph, block, step, slice, last);
    if (last == kNoOperation) return finish_step(block);
    graph.watch(last, *this, note(block, kStepDone));
  }

  std::uint32_t tag_of(Plan::Landing landing, std::uint64_t slice) const {
    return static_cast<std::uint32_t>(coll_.first_tag + slice * plan_.tags + landing.tag);
  }

  OperationId move_data(OperationGraph& graph, const Plan::Block& block, const Plan::Step& step,
                        std::uint64_t slice) const {
    const Plan::Action action = step.action;
    const std::uint64_t bytes = layout_.bytes_in(slice);
    OperationId last = kNoOperation;
    const auto then = [&](const workload::Operation& next) { last = graph.add(next, {last}); };
    if (action.receives) {
      then(workload::Receive{coll_.hosts[block.receive_peer], tag_of(step.own, slice),
                             layout_.on_wire(step.count * bytes)});
    }
    for (std::uint32_t chunk = 0; chunk < step.count; ++chunk) {
      const auto place = [&](std::uint32_t first) {
        return address_ + (first + chunk) * layout_.chunk_bytes + slice * layout_.slice_bytes;
      };
      const Extent staging{
          address_ + layout_.staging(step.own.slot, step.count, slice) + chunk * bytes, bytes};
      const Extent destination{place(step.destination), bytes};
      const std::uint64_t source = place(step.source);
      if (action.combines)
        then(workload::Combine{action.receives ? staging : destination, coll_.reduction, source});
      if (action.receives) {
        if (action.stores) then(workload::Copy{destination, staging.address});
      } else if (action.sends) {
        then(workload::Copy{staging, source});
      } else if (!action.combines && source != destination.address) {
        then(workload::Copy{destination, source});
      }
    }
    return last;
  }

  /// Returns the operation that ends the step. The step does not wait for the acknowledgement.
  OperationId send(OperationGraph& graph, std::uint32_t block, const Plan::Step& step,
                   std::uint64_t slice, OperationId ready) {
    ready = graph.add_overhead(coll_.message_overhead, ready);
    const workload::Write write{
        .host = coll_.hosts[blocks_[block].send_peer],
        .extent = {address_ + layout_.staging(step.own.slot, step.count, slice),
                   layout_.on_wire(step.count * layout_.bytes_in(slice))},
        .tag = tag_of(step.remote, slice),
        .stream = coll_.first_stream + blocks_[block].channel,
        .remote_address = address_ + layout_.staging(step.remote.slot, step.count, slice)};
    ++cursors_[block].writes;
    graph.watch(graph.add(write, {ready}), *this, note(block, kAcknowledged));
    return ready;
  }

  const Plan& plan_;
  const Collective& coll_;
  std::uint32_t rank_;
  std::uint64_t address_;
  MscclLayout layout_;
  const std::vector<Plan::Block>& blocks_;
  std::vector<Cursor> cursors_;
  Fifo<std::uint32_t> runnable_;
};

class MscclMethod : public workload::Method {
 public:
  explicit MscclMethod(Plan plan) : plan_(std::move(plan)) {}

  std::uint64_t footprint(const Collective& coll) const override {
    return MscclLayout(plan_, coll).staging(plan_.slots, 0, 0);
  }

  std::uint64_t tags(const Collective& coll) const override {
    return MscclLayout(plan_, coll).slices * plan_.tags;
  }

  double bytes_moved(const Collective& coll) const override {
    const MscclLayout layout(plan_, coll);
    const std::uint64_t last = layout.slices - 1;
    double bytes = 0;
    for_each_send([&](std::uint32_t, const Plan::Block&, const Plan::Step& step) {
      bytes += static_cast<double>(layout.on_wire(step.count * layout.slice_bytes) * last +
                                   layout.on_wire(step.count * layout.bytes_in(last)));
    });
    return bytes;
  }

  void for_each_pair(const Collective&, const VisitPair& visit) const override {
    for_each_send([&](std::uint32_t rank, const Plan::Block& block, const Plan::Step&) {
      visit(rank, block.send_peer);
    });
  }

  std::unique_ptr<workload::Program> program(const workload::Call& call) const override {
    return std::make_unique<MscclProgram>(plan_, call);
  }

  Extent result(const Collective& coll, std::uint32_t rank) const override {
    return in_output(coll, plan_.output(rank));
  }

  void for_each_expectation(const Collective& coll, const VisitExpectation& visit) const override {
    if (plan_.kind->reduces) return expect_sums(coll, visit);
    std::vector<std::uint32_t> everyone = workload::first_numbers(plan_.ranks());
    if (plan_.kind->input == Data::RootVector)
      return visit({result(coll, 0), 0, copy_of(plan_.root.value_or(0)), everyone});
    for (const std::uint32_t from : everyone) {
      const Extent part = in_output(coll, plan_.own_part(from));
      if (plan_.kind->input == Data::OwnPart) {
        visit({part, from * part.bytes, copy_of(from), everyone});
        continue;
      }
      for (const std::uint32_t to : everyone) visit({part, to * part.bytes, copy_of(from), {to}});
    }
  }

 private:
  template <class Function>
  void for_each_send(Function visit) const {
    for (std::uint32_t rank = 0; rank < plan_.ranks(); ++rank) {
      for (const Plan::Block& block : plan_.gpus[rank]) {
        for (const Plan::Step& step : block.steps) {
          if (step.action.sends) visit(rank, block, step);
        }
      }
    }
  }

  Extent in_output(const Collective& coll, Plan::Span span) const {
    const std::uint64_t chunk_bytes = coll.bytes / plan_.chunks;
    return {(plan_.output_base() + span.first) * chunk_bytes, span.count * chunk_bytes};
  }

  bool must_hold(std::uint32_t rank, std::uint32_t chunk) const {
    if (plan_.kind->output == Data::RootVector) return plan_.root == rank;
    const Plan::Span output = plan_.output(rank);
    return chunk >= output.first && chunk < output.first + output.count;
  }

  void expect_sums(const Collective& coll, const VisitExpectation& visit) const {
    for (std::uint32_t chunk = 0; chunk < plan_.chunks; ++chunk) {
      std::map<workload::Expressions::Id, std::vector<std::uint32_t>> holders_of_sum;
      for (std::uint32_t rank = 0; rank < plan_.ranks(); ++rank) {
        if (must_hold(rank, chunk)) holders_of_sum[plan_.outputs[rank][chunk]].push_back(rank);
      }
      const Extent extent = in_output(coll, {chunk, 1});
      for (const auto& [sum, holders] : holders_of_sum) {
        visit({extent, chunk * extent.bytes, plan_.sums.order_of(sum, plan_.ranks(), chunk),
               holders});
      }
    }
  }

  const Plan plan_;
};

}  // namespace

std::shared_ptr<const workload::Method> make_msccl_method(MscclPlan plan) {
  return std::make_shared<MscclMethod>(std::move(plan));
}

}  // namespace weft::readers
