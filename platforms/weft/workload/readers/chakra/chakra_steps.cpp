#include "weft/workload/readers/chakra/chakra_steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "weft/core/text.h"
#include "weft/workload/readers/dependencies.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {
namespace {

using workload::CollectiveKind;
using workload::Step;
using Type = ChakraNode::Type;

// A collective holds no resource. If it held up sends or another group's collectives while it
// waited for other ranks, a sound trace could deadlock. A kernel that its stream orders needs none
// either.
enum Resource : std::uint8_t { kDevice, kSender, kFirstThread };

// By comm_type. A gather and a scatter have no row, because they are lowered to messages.
constexpr const CollectiveKind* kKinds[] = {workload::kAllReduce,
                                            workload::kReduce,
                                            workload::kAllGather,
                                            nullptr,
                                            nullptr,
                                            workload::kBroadcast,
                                            workload::kAllToAll,
                                            workload::kReduceScatter,
                                            workload::kReduceScatter,
                                            workload::kBarrier};

class ChakraLowering {
 public:
  ChakraLowering(const ChakraRank& rank, double flops, GroupTable& groups, ChakraCounts& counts)
      : in_(rank), flops_(flops), groups_(groups), counts_(counts) {}

  std::vector<Step> lower() {
    std::vector<Step> steps;
    steps.reserve(in_.nodes.size());
    std::vector<const ChakraNode*> node_of_record(in_.nodes.size() + 2);  // from 1, after a header
    for (const ChakraNode& node : in_.nodes) {
      node_of_record[node.record] = &node;
      if (node.stream) ++counts_.in_streams;
      steps.push_back(step_of(node));
      steps.back().line = node.record;
      add_data_dependencies(node, steps.back());
      add_control_dependencies(node, steps.back());
    }
    counts_.nodes += steps.size();
    sort(steps);
    order_streams(in_.file, node_of_record, steps);
    return batches_.empty() ? std::move(steps) : with_batches(std::move(steps));
  }

 private:
  std::optional<std::uint32_t> index_of(std::uint64_t id) const {
    const ChakraNode* const node = find_node(in_.nodes, id);
    if (node == nullptr) return std::nullopt;
    return node - in_.nodes.data();
  }

  void add_data_dependencies(const ChakraNode& node, Step& step) const {
    for (const std::uint64_t id : node.data) {
      const std::optional<std::uint32_t> index = index_of(id);
      if (!index) in_.refuse(node, fmt::format("needs data from node {}, which is absent", id));
      step.after.push_back(*index);
    }
  }

  void add_control_dependencies(const ChakraNode& node, Step& step) {
    for (const std::uint64_t id : node.control) {
      if (const std::optional<std::uint32_t> index = index_of(id)) {
        step.after.push_back(*index);
      } else {
        counts_.absent_controls.add(in_.where(node));
      }
    }
  }

  // PyTorch's converter gives a node's caller as its control predecessor, which can make a cycle.
  // Its data dependencies alone are then enough to order the nodes.
  void sort(std::vector<Step>& steps) {
    Indices cycle = sort_steps(steps);
    if (!cycle.empty() && std::ranges::any_of(in_.nodes, &ChakraNode::is_profiled)) {
      counts_.circular_controls.add(in_.where(in_.nodes[cycle.front()]));
      for (std::size_t index = 0; index < steps.size(); ++index)
        steps[index].after.resize(in_.nodes[index].data.size());
      cycle = sort_steps(steps);
    }
    if (cycle.empty()) return;
    const auto name = [&](std::uint32_t index) { return in_.nodes[index].describe(); };
    throw InputError(in_.where(in_.nodes[cycle.front()]),
                     "the trace has a cycle: " + describe_cycle(cycle, name));
  }

  /// Puts each batch's messages between its node's step and one that ends when they all have.
  std::vector<Step> with_batches(std::vector<Step> steps) {
    std::vector<Step> all;
    Indices place;
    for (Step& step : steps) {
      for (std::uint32_t& earlier : step.after) earlier = place[earlier];
      const auto batch = batches_.find(step.line);
      const auto start = static_cast<std::uint32_t>(all.size());
      all.push_back(std::move(step));
      if (batch != batches_.end()) {
        Step end{.is_on_host = true, .after = Indices(batch->second.size()), .line = batch->first};
        std::iota(end.after.begin(), end.after.end(), start + 1);
        for (Step& message : batch->second) all.emplace_back(std::move(message)).after = {start};
        all.push_back(std::move(end));
      }
      place.push_back(static_cast<std::uint32_t>(all.size() - 1));
    }
    return all;
  }

  Step step_of(const ChakraNode& node) {
    if (node.type <= Type::Metadata) return {.is_on_host = true};
    if (node.type <= Type::Store) {
      ++counts_.memory_nodes;
      return {.duration = recorded_time(node)};
    }
    if (node.type == Type::Compute) {
      ++counts_.computes;
      return compute(node);
    }
    if (node.is_on_host) {
      ++counts_.wrappers;
      if (node.bytes) counts_.host_transfers.add(in_.where(node));
      return compute(node);
    }
    return is_made_of_messages(in_, node) ? messages(node) : collective(node);
  }

  Time recorded_time(const ChakraNode& node) const {
    return checked_time(static_cast<double>(node.microseconds), 1_us, in_.where(node));
  }

  Step compute(const ChakraNode& node) {
    Time duration = recorded_time(node);
    if (duration == 0_ps && node.operations > 0) {
      ++counts_.timed_by_flops;
      duration =
          checked_time(static_cast<double>(node.operations) / flops_, 1000_ms, in_.where(node));
    }
    if (node.name.starts_with("COMP_NODE_") && node.name.ends_with("_FWD"))
      counts_.converted_times.add(in_.where(node));
    Step step{.is_on_host = node.is_on_host, .duration = std::max(duration, 1_ns)};
    if (node.is_on_host) {
      step.resource =
          threads_.try_emplace(node.thread, kFirstThread + threads_.size()).first->second;
    } else if (!node.stream) {
      step.resource = kDevice;
    }
    return step;
  }

  Step messages(const ChakraNode& node) {
    std::vector<Step> steps = messages_of(in_, node, groups_);
    if ((messages_ += steps.size()) > kMaxSteps)
      throw InputError(in_.where(node), over_limit(kMaxSteps, "message"));
    for (const Step& step : steps) {
      ++(step.kind == Step::Kind::Send ? counts_.sends : counts_.receives);
      if (step.kind == Step::Kind::Send) counts_.sent_bytes += step.bytes;
    }
    if (node.type == Type::Collective) {
      ++counts_.exchanges;
      if (node.transfers.empty() && !node.root) ++counts_.rooted;
    }
    if (steps.size() > 1) {
      batches_[node.record] = std::move(steps);
    } else if (!steps.empty()) {
      if (node.type == Type::Send && !node.stream) steps[0].resource = kSender;
      return steps[0];
    }
    return {.is_on_host = true};
  }

  const CollectiveKind* kind_of(const ChakraNode& node) const {
    if (!node.kind) in_.refuse(node, "has no comm_type");
    if (*node.kind < 0 || *node.kind >= std::ssize(kKinds))
      in_.refuse(node, fmt::format("has the unknown comm_type {}", *node.kind));
    return kKinds[*node.kind];
  }

  GroupTable::Place place_of(const ChakraNode& node) {
    const std::vector<std::uint32_t>& members = in_.group_of(node);
    const std::string name = node.group == "0" && members.empty() ? "" : node.group;
    const auto [entry, is_new] = places_.try_emplace(name);
    if (is_new) entry->second = groups_.enter(name, members, in_.rank, in_.where(node));
    return entry->second;
  }

  Step collective(const ChakraNode& node) {
    const CollectiveKind* const kind = kind_of(node);
    std::uint64_t bytes = kind->has_data() ? in_.size_of(node) : 0;
    const GroupTable::Place place = place_of(node);
    ++counts_.collectives;
    counts_.collective_bytes += bytes;
    if (place.size == 1) return {.is_on_host = true};
    if (kind->has_root() && !node.root) ++counts_.rooted;
    if (!node.transfers.empty()) ++counts_.evened;
    const std::int64_t root = kind->has_root() ? node.root.value_or(0) : 0;
    if (root >= place.size)
      in_.refuse(node, fmt::format("names rank {} of a group of {}", root, place.size));
    if (kind->input == workload::Data::OwnPart) {
      ++counts_.all_gathers;
      bytes = checked_size(bytes * place.size, in_.where(node));
    }
    return {.kind = Step::Kind::Collective,
            .collective = kind,
            .bytes = bytes,
            .family = place.family,
            .root = static_cast<std::uint32_t>(root)};
  }

  const ChakraRank& in_;
  double flops_;
  GroupTable& groups_;
  ChakraCounts& counts_;
  std::map<std::string, GroupTable::Place> places_;
  std::map<std::optional<std::int64_t>, std::uint32_t> threads_;  // their resources
  std::map<std::uint32_t, std::vector<Step>> batches_;            // by record
  std::uint64_t messages_ = 0;
};

}  // namespace

const std::vector<std::uint32_t>* ChakraRank::members_of(const ChakraNode& node) const {
  static const std::vector<std::uint32_t> all;
  for (const GroupNames* const names : {&given_groups, &recorded_groups.names}) {
    if (const auto entry = names->find(node.group); entry != names->end()) return &entry->second;
  }
  return node.group.empty() || node.group == "0" ? &all : nullptr;
}

void ChakraRank::refuse(const ChakraNode& node, std::string_view cause) const {
  throw InputError(where(node), "{} {}", node.describe(), cause);
}

const std::vector<std::uint32_t>& ChakraRank::group_of(const ChakraNode& node) const {
  const std::vector<std::uint32_t>* const members = members_of(node);
  if (members == nullptr) {
    refuse(node,
           fmt::format(
               "is in group {}, which nothing defines{}; give a JSON file that lists "
               "its ranks as workload.groups",
               quote(node.group),
               recorded_groups.is_cut ? ", as PyTorch cut the trace's list of groups short" : ""));
  }
  if (node.omits_dimension && members->empty()) {
    refuse(node,
           "spans only some dimensions (involved_dim) of a grid that the trace does not "
           "describe; give it a pg_name, and list the groups in workload.groups");
  }
  return *members;
}

std::uint64_t ChakraRank::size_of(const ChakraNode& node) const {
  if (!node.bytes) refuse(node, "has no comm_size");
  if (*node.bytes < 0) refuse(node, "has a negative comm_size");
  return checked_size(*node.bytes, where(node));
}

std::vector<Step> lower_rank(const ChakraRank& rank, double flops, GroupTable& groups,
                             ChakraCounts& counts) {
  return ChakraLowering(rank, flops, groups, counts).lower();
}

}  // namespace weft::readers
