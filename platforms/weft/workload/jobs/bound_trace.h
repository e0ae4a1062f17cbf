#pragma once

#include "weft/workload/jobs/job.h"
#include "weft/workload/jobs/trace.h"

namespace weft::workload {

/// A trace that is ready to run: its collectives are created and its messages are numbered.
class BoundTrace final : public Activity {
 public:
  struct Script {
    std::vector<std::uint32_t> waits;                   ///< by step
    std::vector<std::vector<std::uint32_t>> at_finish;  ///< the steps that each frees
    std::vector<std::vector<std::uint32_t>> at_start;
    std::vector<std::uint32_t> ordinal;  ///< the index of a send, or of a collective's shape
  };
  struct Message {
    std::uint32_t source = 0;
    std::uint32_t tag = 0;
    std::uint64_t bytes = 0;
  };
  struct Rank {
    std::vector<std::optional<Join>> joins;  ///< by shape; absent for a group of one
    std::vector<std::uint32_t> slots;        ///< of each send, among its receiver's inbound
    std::vector<Message> inbound;
    double expert_load = 1;
  };

  /// The busiest expert's rank gets `skew` times the mean load.
  BoundTrace(Trace source, std::uint64_t times, double skew, const MakeCollective& make);

  std::unique_ptr<Program> program(const Member& member) const override;
  void for_each_pair(const VisitTraffic& visit) const override;
  std::uint64_t tags() const override;
  double own_seconds() const override;

  std::uint32_t peer_of(std::uint32_t rank, const Step& step) const {
    return step.peer == Step::kAny ? Step::kAny : (rank + step.peer) % trace.ranks();
  }

  const Trace trace;
  const std::uint64_t iterations;
  std::vector<Script> scripts;
  std::vector<Rank> ranks;
};

/// Shares with a mean of 1 that fall by Zipf's law from `max`, which is below `count`.
std::vector<double> skewed_weights(std::uint32_t count, double max);

}  // namespace weft::workload
