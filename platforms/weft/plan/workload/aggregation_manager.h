#pragma once

#include <map>
#include <tuple>

#include "weft/plan/scenario.h"

namespace weft::plan {

/// SHARP's aggregation manager. As under NCCL, a group gets its tree, quota and lock when it is
/// created and keeps them. Groups are created before time 0, in the order of their first use.
class AggregationManager {
 public:
  /// `requests` are all that will be offloaded.
  AggregationManager(Scenario& scenario, const std::vector<workload::Collective>& requests);

  /// Gives a request its trees, adding them to the scenario if they are
  /// new, or else says why it cannot have any.
  std::string offload(workload::Collective& coll);

  /// The first generation of SHARP that reduces a type.
  static std::uint32_t generation_needed(DataType type);

  /// Whether it would get a streaming tree.
  static bool streams(const scenario::AggregationSettings& settings, std::uint64_t bytes);

 private:
  /// A job, a family and its hosts. A tree matches operands by their order, so families cannot
  /// share one.
  using GroupKey = std::tuple<std::uint32_t, std::uint32_t, std::vector<std::uint32_t>>;
  using JobAtSwitch = std::pair<std::uint32_t, std::uint32_t>;

  struct Group {
    bool wants_to_stream = false;
    bool is_created = false;
    std::string refusal;
    Tree low_latency;
    std::optional<std::uint32_t> low_latency_index;  // in the scenario, once it is used
    std::vector<std::uint32_t> streaming;
  };
  struct Usage {
    std::uint32_t groups = 0;
    std::uint32_t operations = 0;
  };

  std::string obstacle(const workload::Collective& coll) const;
  bool streams(const workload::Collective& coll) const { return streams(settings_, coll.bytes); }
  void create(Group& group, const workload::Collective& coll);
  void lock_streaming_trees(Group& group, const workload::Collective& coll);
  std::optional<topology::AggregationTree> plan(const workload::Collective& coll,
                                                std::uint16_t port,
                                                const topology::TreeLimits& limits) const;
  topology::TreeLimits room_for(std::uint32_t job, bool with_quota) const;
  std::uint32_t operations_left(std::uint32_t job, std::uint32_t chip, bool with_quota) const;
  std::uint32_t fair_operations(const workload::Collective& coll) const;
  std::uint32_t quota(std::uint32_t total) const;

  Scenario& scenario_;
  const scenario::AggregationSettings& settings_;
  std::map<GroupKey, Group> groups_;
  std::map<JobAtSwitch, std::uint32_t> groups_expected_;
  std::map<JobAtSwitch, Usage> job_usage_;
  std::vector<Usage> usage_;
  std::vector<bool> locked_switches_;
  std::vector<bool> locked_cables_;
};

}  // namespace weft::plan
