#pragma once

#include "weft/workload/jobs/trace.h"
#include "weft/workload/training/training.h"

/// Which ranks hold which parts of a model.
namespace weft::workload {

/// A kind of communicator. Each rank is in one of each.
enum class Group : std::uint8_t {
  Tensor,
  Context,
  Shards,
  Replicas,
  Experts,
  ExpertShards,
  ExpertReplicas,
  Pipeline
};

std::uint32_t size_of(Group group, const Parallelism& split);
Family family_of(Group group, const Parallelism& split);

/// FSDP gathers the weights of a unit in one collective, and a bucket of gradients is whole units.
enum class Unit : std::uint8_t { Embedding, DenseLayer, ExpertLayer, Head };

/// Of one of a stage's chunks, in the order of the forward pass.
std::vector<Unit> units_of(const Training& training, std::uint32_t stage, std::uint32_t chunk);

/// Parameters that a rank computes with, which are sharded over one group and replicated over
/// another.
struct Weights {
  std::uint64_t parameters = 0;
  Group shards = Group::Shards;
  Group replicas = Group::Replicas;
};

/// Those that every token passes, and then the routed experts' if they are placed otherwise.
std::vector<Weights> weights_of(const Training& training, Unit unit);

}  // namespace weft::workload
