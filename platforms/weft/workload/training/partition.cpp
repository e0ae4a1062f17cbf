#include "weft/workload/training/partition.h"

namespace weft::workload {
namespace {

/// A group is `size` ranks, `stride` apart.
struct Lattice {
  std::uint32_t stride = 1;
  std::uint32_t size = 1;
};

Lattice lattice_of(Group group, const Parallelism& split) {
  const std::uint32_t shards = split.shards(split.tensor);
  const std::uint32_t expert_span = std::max(split.shards(split.expert_tensor), split.expert);
  switch (group) {
    case Group::Tensor:
      return {1, split.tensor};
    case Group::Context:
      return {split.tensor, split.context};
    case Group::Shards:
      return {split.tensor, shards};
    case Group::Replicas:
      return {split.tensor * shards, split.stage_ranks() / split.tensor / shards};
    case Group::Experts:
      return {split.expert_tensor, split.expert};
    case Group::ExpertShards:
      return {split.expert_tensor * split.expert, expert_span / split.expert};
    case Group::ExpertReplicas:
      return {split.expert_tensor * expert_span,
              split.stage_ranks() / split.expert_tensor / expert_span};
    case Group::Pipeline:
      break;
  }
  return {split.stage_ranks(), split.pipeline};
}

}  // namespace

std::uint32_t size_of(Group group, const Parallelism& split) {
  return lattice_of(group, split).size;
}

Family family_of(Group group, const Parallelism& split) {
  const auto [stride, size] = lattice_of(group, split);
  const std::uint32_t ranks = split.stage_ranks() * split.pipeline;
  Family family(ranks / size);
  for (std::uint32_t rank = 0; rank < ranks; ++rank)
    family[rank / (stride * size) * stride + rank % stride].push_back(rank);
  return family;
}

// Where the layers do not divide evenly, the embedding and the head each count as one, as in
// Megatron.
std::vector<Unit> units_of(const Training& training, std::uint32_t stage, std::uint32_t chunk) {
  const ModelShape& model = training.model;
  const std::uint64_t parts =
      std::uint64_t{training.split.pipeline} * training.split.virtual_stages;
  const std::uint64_t part = std::uint64_t{chunk} * training.split.pipeline + stage;
  const std::uint32_t ends = model.layers % parts == 0 ? 0 : 1;
  const auto first_layer = [&](std::uint64_t index) {
    const std::uint64_t slot = ceil_div((model.layers + 2 * ends) * index, parts);
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(slot, ends, model.layers + ends) -
                                      ends);
  };
  std::vector<Unit> units;
  if (part == 0) units.push_back(Unit::Embedding);
  for (std::uint32_t layer = first_layer(part); layer < first_layer(part + 1); ++layer)
    units.push_back(model.has_experts(layer) ? Unit::ExpertLayer : Unit::DenseLayer);
  if (part + 1 == parts) units.push_back(Unit::Head);
  return units;
}

std::vector<Weights> weights_of(const Training& training, Unit unit) {
  const ModelShape& model = training.model;
  const Parallelism& split = training.split;
  if (unit == Unit::Head && model.ties_embedding && split.pipeline == 1) return {};
  if (unit == Unit::Embedding || unit == Unit::Head) return {{model.embedding() / split.tensor}};
  const std::uint64_t common = model.common(unit == Unit::ExpertLayer, split.tensor);
  if (unit == Unit::DenseLayer) return {{common}};
  const std::uint64_t routed =
      model.block(model.feed_forward) * (model.experts / split.expert) / split.expert_tensor;
  if (split.expert == 1 && split.expert_tensor == split.tensor) return {{common + routed}};
  // If the experts are spread within the shards, they have the same replicas as the other weights.
  const bool is_alike =
      lattice_of(Group::ExpertReplicas, split).stride == lattice_of(Group::Replicas, split).stride;
  return {{common},
          {routed, Group::ExpertShards, is_alike ? Group::Replicas : Group::ExpertReplicas}};
}

}  // namespace weft::workload
