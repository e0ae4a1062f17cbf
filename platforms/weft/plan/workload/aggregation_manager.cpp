#include "weft/plan/workload/aggregation_manager.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace weft::plan {
namespace {

using topology::NodeKind;
using workload::Collective;

constexpr std::uint32_t kMinOperations = 2;

}  // namespace

std::uint32_t AggregationManager::generation_needed(DataType type) {
  if (type == DataType::Fp8E4M3 || type == DataType::Fp8E5M2) return 4;
  return type == DataType::Bf16 || size_of(type) == 1 ? 3 : 1;
}

AggregationManager::AggregationManager(Scenario& scenario, const std::vector<Collective>& requests)
    : scenario_(scenario),
      settings_(scenario.settings.aggregation),
      usage_(scenario.graph.switches.size()),
      locked_switches_(scenario.graph.switches.size()),
      locked_cables_(scenario.graph.cables.size()) {
  for (const Collective& coll : requests) {
    if (!obstacle(coll).empty()) continue;
    const auto [entry, is_new] = groups_.try_emplace({coll.job, coll.family, coll.hosts});
    entry->second.wants_to_stream |= streams(coll);
    if (!is_new) continue;
    std::set<std::uint32_t> leaves;
    for (const std::uint32_t host : coll.hosts) leaves.insert(scenario_.graph.leaf_of(host));
    for (const std::uint32_t leaf : leaves) ++groups_expected_[{coll.job, leaf}];
  }
}

std::string AggregationManager::offload(Collective& coll) {
  if (std::string reason = obstacle(coll); !reason.empty()) return reason;
  Group& group = groups_.at({coll.job, coll.family, coll.hosts});
  if (!std::exchange(group.is_created, true)) create(group, coll);
  if (!group.refusal.empty()) return group.refusal;

  const std::uint32_t packet = std::min(scenario_.settings.nic.mtu, kSlotBytes);
  if (streams(coll)) {
    if (group.streaming.empty()) {
      return fmt::format(
          "another group holds the streaming lock of a {} that every tree needs (reduction.lock)",
          settings_.lock == scenario::LockScope::Port ? "port" : "switch");
    }
    coll.offloads = {{group.streaming, true, packet / 8 * 8}};
    return {};
  }
  if (!group.low_latency_index) {
    group.low_latency.connection = static_cast<std::uint32_t>(scenario_.trees.size());
    group.low_latency_index = group.low_latency.connection;
    scenario_.trees.push_back(group.low_latency);
  }
  coll.offloads = {{{*group.low_latency_index},
                    false,
                    std::min(packet, settings_.operation_bytes) / 8 * 8,
                    group.low_latency.operations}};
  return {};
}

std::string AggregationManager::obstacle(const Collective& coll) const {
  if (coll.ranks() < 2) return "a group needs two hosts";
  if (scenario_.graph.switches.empty()) return "the topology has no switch";
  if (!scenario_.transport().carries_collectives)
    return fmt::format("these {} switches have no SHARP", scenario_.format().title);
  if (coll.reduction.op == ReduceOp::Prod) return "switches do not multiply";
  const DataType type = coll.reduction.type;
  if (!coll.kind->reduces || settings_.generation >= generation_needed(type)) return {};
  return fmt::format("{} needs SHARP v{} and these switches have v{} (reduction.preset)",
                     name_of(type), generation_needed(type), settings_.generation);
}

bool AggregationManager::streams(const scenario::AggregationSettings& settings,
                                 std::uint64_t bytes) {
  return settings.generation >= 2 && bytes > 0 && bytes >= settings.streaming_threshold;
}

void AggregationManager::create(Group& group, const Collective& coll) {
  if (group.wants_to_stream) lock_streaming_trees(group, coll);
  // A streaming tree is paired with a low-latency one of the same shape.
  std::optional<topology::AggregationTree> nodes = group.streaming.empty()
                                                       ? plan(coll, 0, room_for(coll.job, true))
                                                       : scenario_.trees[group.streaming[0]].nodes;
  if (!nodes) {
    group.refusal =
        !plan(coll, 0, {}) ? "no tree of reducing switches reaches all its hosts"
        : plan(coll, 0, room_for(coll.job, false))
            ? "its job has used up its quota of a switch that it needs (reduction.job_quota)"
            : "a switch that it needs has no room for another group (reduction.groups and "
              "reduction.operations)";
    return;
  }
  std::uint32_t operations = fair_operations(coll);
  for (const topology::TreeNode& node : *nodes)
    operations = std::min(operations, operations_left(coll.job, node.switch_index, true));
  for (const topology::TreeNode& node : *nodes) {
    for (Usage* usage : {&usage_[node.switch_index], &job_usage_[{coll.job, node.switch_index}]}) {
      ++usage->groups;
      usage->operations += operations;
    }
  }
  group.low_latency = {.nodes = std::move(*nodes), .operations = operations};
}

// Builds a tree for each host port, until one cannot be locked. A tree gets all its locks or none.
void AggregationManager::lock_streaming_trees(Group& group, const Collective& coll) {
  const auto connection = static_cast<std::uint32_t>(scenario_.trees.size());
  for (std::uint16_t port = 0;; ++port) {
    topology::TreeLimits limits = room_for(coll.job, true);
    limits.barred_cables = locked_cables_;
    for (std::size_t chip = 0; chip < usage_.size(); ++chip) {
      if (locked_switches_[chip]) limits.barred_switches[chip] = true;
    }
    std::optional<topology::AggregationTree> nodes = plan(coll, port, limits);
    if (!nodes) return;
    for (const topology::TreeNode& node : *nodes) {
      locked_switches_[node.switch_index] = settings_.lock == scenario::LockScope::Switch;
      for (const topology::TreeChild& child : node.children)
        locked_cables_[scenario_.graph.switches[node.switch_index].ports[child.port].cable] = true;
    }
    group.streaming.push_back(static_cast<std::uint32_t>(scenario_.trees.size()));
    scenario_.trees.push_back({std::move(*nodes), port, connection, true});
  }
}

std::optional<topology::AggregationTree> AggregationManager::plan(
    const Collective& coll, std::uint16_t port, const topology::TreeLimits& limits) const {
  std::vector<topology::End> members;
  for (const std::uint32_t host : coll.hosts) {
    if (port >= scenario_.graph.hosts[host].ports.size()) return std::nullopt;
    members.push_back({NodeKind::Host, host, port});
  }
  // The manager knows what is down when it creates the groups, before time 0.
  topology::TreeLimits usable = limits;
  for (const auto& [cable, schedule] : scenario_.faults.schedules) {
    if (schedule->at(0_ps).is_up) continue;
    usable.barred_cables.resize(scenario_.graph.cables.size());
    usable.barred_cables[cable] = true;
  }
  return build_aggregation_tree(scenario_.graph, members, usable);
}

topology::TreeLimits AggregationManager::room_for(std::uint32_t job, bool with_quota) const {
  topology::TreeLimits limits;
  for (std::uint32_t chip = 0; chip < usage_.size(); ++chip)
    limits.barred_switches.push_back(operations_left(job, chip, with_quota) < kMinOperations);
  return limits;
}

/// The outstanding operations that a switch can give to one more group, or 0 if it has no room.
std::uint32_t AggregationManager::operations_left(std::uint32_t job, std::uint32_t chip,
                                                  bool with_quota) const {
  if (usage_[chip].groups >= settings_.groups) return 0;
  const std::uint32_t left = settings_.operations - usage_[chip].operations;
  if (!with_quota) return left;
  const auto found = job_usage_.find({job, chip});
  const Usage own = found == job_usage_.end() ? Usage{} : found->second;
  if (own.groups >= std::max(quota(settings_.groups), 1U)) return 0;
  return std::min(left, std::max(quota(settings_.operations), kMinOperations) - own.operations);
}

/// Leaves enough of the job's quota for its other groups on the same leaves.
std::uint32_t AggregationManager::fair_operations(const Collective& coll) const {
  std::uint32_t sharing = 1;
  for (const std::uint32_t host : coll.hosts)
    sharing = std::max(sharing, groups_expected_.at({coll.job, scenario_.graph.leaf_of(host)}));
  return std::clamp(quota(settings_.operations) / sharing, kMinOperations,
                    settings_.group_operations);
}

std::uint32_t AggregationManager::quota(std::uint32_t total) const {
  return static_cast<std::uint32_t>(total * settings_.job_quota + 1e-9);
}

}  // namespace weft::plan
