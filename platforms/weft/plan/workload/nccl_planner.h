#pragma once

#include <map>

#include "weft/plan/scenario.h"
#include "weft/workload/libraries/nccl/tuner.h"

namespace weft::plan {

/// Shows NCCL the cluster, and has it choose and lower each collective. Everything here needs the
/// collective's layout, and throws ConfigError.
class NcclPlanner {
 public:
  using Choice = libraries::nccl::Choice;

  explicit NcclPlanner(const Scenario& scenario);

  /// Whether NCCL has anything for what a user asks.
  static bool has(const workload::Algorithm& asked, const workload::CollectiveKind& kind);

  /// Why the collective's algorithm cannot run, or nothing.
  std::string obstacle(const workload::Collective& coll);

  /// `may_offload` is false once the aggregation manager has refused.
  Choice choose(const workload::Collective& coll, bool may_offload);

  /// For the aggregation manager, one for each rail that uses SHARP.
  std::vector<workload::Collective> requests(const workload::Collective& coll,
                                             const Choice& choice);

  void lower(workload::Collective& coll, const Choice& choice);

 private:
  using Communicator = libraries::nccl::Communicator;
  using Numbers = std::vector<std::uint64_t>;

  const std::shared_ptr<const Communicator>& communicator(const workload::Collective& coll);
  std::vector<libraries::nccl::Algorithm> candidates(const workload::Collective& coll,
                                                     bool may_offload);

  const Scenario& scenario_;
  libraries::nccl::System system_;

  // A job has many groups of one shape, which share these.
  std::map<Numbers, std::shared_ptr<const Communicator>> communicators_;
  std::map<std::pair<const Communicator*, Numbers>, std::shared_ptr<const workload::Method>>
      methods_;
};

}  // namespace weft::plan
