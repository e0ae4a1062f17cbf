#pragma once

#include "weft/workload/training/script.h"

namespace weft::workload {

/// A training job that is ready to run: its scripts are written, and its collectives are created.
class Trainer final : public Activity {
 public:
  Trainer(const Training& training, const MakeCollective& make);

  std::unique_ptr<Program> program(const Member& member) const override;
  void for_each_pair(const VisitTraffic& visit) const override;
  std::uint64_t tags() const override { return plan.split.pipeline > 1 ? 2 : 0; }
  double own_seconds() const override;
  Folded fold(const Job& job, const std::vector<Collective>& collectives,
              const TimeCall& time_of) const override;

  /// Between two stages.
  std::uint64_t message_bytes() const {
    return ceil_div(plan.tokens(), plan.split.tensor) * plan.model.hidden * plan.element;
  }
  std::uint32_t neighbour(std::uint32_t rank, bool is_next) const {
    const std::uint32_t stride = plan.split.stage_ranks(), ranks = stride * plan.split.pipeline;
    return (rank + (is_next ? stride : ranks - stride)) % ranks;
  }

  /// The share by which a call of this duration slows the compute beside it. It holds an SM for
  /// each channel, or two under DeepEP, and reads and writes what it sends.
  double interference(const Stage& stage, const Collective& coll, Time duration) const;

  Training plan;
  std::vector<Stage> stages;
  std::vector<std::vector<Join>> joins;  ///< by rank and call
  std::vector<double> expert_loads;      ///< by place in the group; empty if they are even
};

}  // namespace weft::workload
