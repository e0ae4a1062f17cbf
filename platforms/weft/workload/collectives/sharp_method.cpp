#include "weft/workload/collectives/methods.h"

#include <algorithm>

namespace weft::workload {
namespace {

/// A reduce-scatter is a reduce to each rank in turn.
std::uint32_t parts_of(const Collective& coll) {
  return coll.kind->output == Data::OwnPart ? coll.ranks() : 1;
}

/// The share of a part that one tree carries. Shares are whole segments, as equal as possible.
Extent share_of(const Offload& offload, Extent part, std::uint64_t tree) {
  const auto start = [&](std::uint64_t index) {
    return share_start(part.bytes, index, offload.trees.size(), offload.segment_bytes);
  };
  return {part.address + start(tree), start(tree + 1) - start(tree)};
}

/// A streaming tree takes each part whole. A low-latency tree takes one segment for each of the
/// group's outstanding operations.
class SharpProgram final : public Program {
 public:
  explicit SharpProgram(const Call& call) : call_(call), offload_(call.coll.offloads.front()) {}

  void start(OperationGraph& graph) override {
    const Collective& coll = call_.coll;
    if (!coll.kind->has_data()) return add(graph, {}, 0);
    if (!offload_.streams) {
      for (std::uint32_t added = 0; added < offload_.operations; ++added) resume(graph, 0);
      return;
    }
    next_offset_ = coll.bytes;
    for (std::uint32_t part = 0; part < parts_of(coll); ++part) {
      for (std::size_t tree = 0; tree < offload_.trees.size(); ++tree) {
        const Extent share = share_of(offload_, coll.part(part, parts_of(coll)), tree);
        if (share.bytes > 0) add(graph, share, tree);
      }
    }
  }

  void resume(OperationGraph& graph, std::uint64_t /*note*/) override {
    if (next_offset_ == call_.coll.bytes) return;
    const std::uint64_t part_bytes = call_.coll.bytes / parts_of(call_.coll);
    const Extent extent{
        next_offset_,
        std::min<std::uint64_t>(part_bytes - next_offset_ % part_bytes, offload_.segment_bytes)};
    next_offset_ += extent.bytes;
    add(graph, extent, 0);
  }

 private:
  void add(OperationGraph& graph, Extent extent, std::size_t tree) {
    const Collective& coll = call_.coll;
    AggregationRequest request{coll.reduction.combining()};
    if (coll.kind->output == Data::OwnPart)
      request.result_rank = static_cast<std::uint32_t>(extent.address / coll.part(0).bytes);
    if (coll.kind->output == Data::RootVector) request.result_rank = coll.root;
    if (!coll.kind->reduces) request.result_rank = AggregationRequest::kRelay;
    request.withholds_data = coll.kind->input == Data::RootVector && call_.rank != coll.root;

    const Extent placed{call_.address + extent.address, extent.bytes};
    OperationId last = graph.add(
        Load{{placed.address, request.withholds_data ? 0 : placed.bytes}, extent.address});
    last = graph.add_overhead(coll.message_overhead, last);
    graph.await(Aggregate{placed, offload_.trees[tree], offload_.segment_bytes, request}, *this, 0,
                last);
  }

  Call call_;
  const Offload& offload_;
  std::uint64_t next_offset_ = 0;
};

class SharpMethod final : public Method {
 public:
  std::uint64_t footprint(const Collective& coll) const override { return coll.bytes; }
  std::uint64_t tags(const Collective& /*coll*/) const override { return 0; }

  double bytes_moved(const Collective& coll) const override {
    return static_cast<double>(coll.bytes) * (coll.kind->output == Data::Vector ? coll.ranks() : 1);
  }

  void for_each_pair(const Collective& /*coll*/, const VisitPair& /*visit*/) const override {}

  std::unique_ptr<Program> program(const Call& call) const override {
    return std::make_unique<SharpProgram>(call);
  }

  void for_each_expectation(const Collective& coll, const VisitExpectation& visit) const override {
    const Offload& offload = coll.offloads.front();
    for (std::uint32_t part = 0; part < parts_of(coll); ++part) {
      for (std::size_t tree = 0; tree < offload.trees.size(); ++tree) {
        const Extent share = share_of(offload, coll.part(part, parts_of(coll)), tree);
        visit({share, share.address, coll.kind->reduces ? offload.orders[tree] : copy_of(coll.root),
               holders_of(coll, part)});
      }
    }
  }
};

}  // namespace

const Method& sharp_method() {
  static const SharpMethod method;
  return method;
}

}  // namespace weft::workload
