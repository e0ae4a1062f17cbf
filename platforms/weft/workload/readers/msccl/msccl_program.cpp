#include "weft/workload/readers/msccl/msccl_program.h"

#include <algorithm>

namespace weft::readers {
namespace {

using workload::Extent;
using workload::kNoOperation;
using workload::OperationGraph;
using workload::OperationId;
using Plan = MscclPlan;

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
      if (action.combines) {
        then(workload::Combine{action.receives ? staging : destination, coll_.reduction, source});
      }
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
  const workload::Collective& coll_;
  std::uint32_t rank_;
  std::uint64_t address_;
  MscclLayout layout_;
  const std::vector<Plan::Block>& blocks_;
  std::vector<Cursor> cursors_;
  Fifo<std::uint32_t> runnable_;
};

}  // namespace

MscclLayout::MscclLayout(const Plan& plan, const workload::Collective& coll)
    : protocol(plan.protocol),
      chunk_bytes(coll.bytes / plan.chunks),
      slice_bytes(chunk_bytes),
      staging_base(plan.places * chunk_bytes) {
  if (coll.chunk_bytes == 0 || chunk_bytes <= coll.chunk_bytes) return;
  const std::uint64_t element = size_of(coll.reduction.type);
  slice_bytes = ceil_div(chunk_bytes, ceil_div(chunk_bytes, coll.chunk_bytes) * element) * element;
  slices = ceil_div(chunk_bytes, slice_bytes);
}

std::uint64_t MscclLayout::on_wire(std::uint64_t bytes) const {
  if (protocol == Plan::Protocol::LL) return ceil_div(bytes, 4) * 8;
  return protocol == Plan::Protocol::LL128 ? ceil_div(bytes, 120) * 128 : bytes;
}

std::unique_ptr<workload::Program> make_msccl_program(const Plan& plan,
                                                      const workload::Call& call) {
  return std::make_unique<MscclProgram>(plan, call);
}

}  // namespace weft::readers
