#include <map>
#include <numeric>

#include "weft/workload/readers/msccl/msccl_program.h"

namespace weft::readers {
namespace {

using workload::Collective;
using workload::copy_of;
using workload::Data;
using Plan = MscclPlan;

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
    return make_msccl_program(plan_, call);
  }

  workload::Extent result(const Collective& coll, std::uint32_t rank) const override {
    return in_output(coll, plan_.output(rank));
  }

  void for_each_expectation(const Collective& coll, const VisitExpectation& visit) const override {
    if (plan_.kind->reduces) return expect_sums(coll, visit);
    std::vector<std::uint32_t> everyone(plan_.ranks());
    std::iota(everyone.begin(), everyone.end(), 0);
    if (plan_.kind->input == Data::RootVector) {
      return visit({result(coll, 0), 0, copy_of(plan_.root.value_or(0)), everyone});
    }
    for (const std::uint32_t from : everyone) {
      const workload::Extent part = in_output(coll, plan_.own_part(from));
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

  workload::Extent in_output(const Collective& coll, Plan::Span span) const {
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
      const workload::Extent extent = in_output(coll, {chunk, 1});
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
