#pragma once

#include "weft/workload/jobs/job.h"
#include "weft/workload/models/kernels.h"

/// A job that trains a model, as Megatron and FSDP do.
namespace weft::workload {

/// Ranks count through tensor first, then context, FSDP's shards, data replicas and pipeline
/// stages.
struct Parallelism {
  std::uint32_t tensor = 1;
  std::uint32_t context = 1;
  std::uint32_t fsdp = 1;
  std::uint32_t data = 1;
  std::uint32_t pipeline = 1;
  std::uint32_t virtual_stages = 1;  ///< on each rank
  std::uint32_t expert = 1;
  std::uint32_t expert_tensor = 1;  ///< 1 or `tensor`

  std::uint32_t batches() const { return fsdp * data; }
  std::uint32_t stage_ranks() const { return tensor * context * batches(); }

  /// The ranks that FSDP shards weights over, when `columns` ranks each have a part of them.
  std::uint32_t shards(std::uint32_t columns) const {
    return fsdp > 1 ? tensor * context * fsdp / columns : 1;
  }
};

enum class Precision : std::uint8_t { Bf16, Fp8 };
inline constexpr std::string_view kPrecisionNames[] = {"bf16", "fp8"};

enum class Recompute : std::uint8_t { None, Selective, Full };
inline constexpr std::string_view kRecomputeNames[] = {"none", "selective", "full"};

struct Training {
  ModelShape model;
  Parallelism split;
  Kernels kernels;
  std::uint32_t element = 2;  ///< of activations and weights
  DataType gradient_type = DataType::Fp32;
  Precision precision = Precision::Bf16;
  Recompute recompute = Recompute::None;
  Dispatcher dispatcher = Dispatcher::DeepEp;
  std::uint32_t sequence = 0;
  std::uint32_t micro_batch = 1;    ///< sequences
  std::uint32_t micro_batches = 1;  ///< in a step
  bool overlaps = true;
  bool overlaps_tensor = false;
  bool overlaps_experts = false;
  bool is_graph = false;  ///< a whole step is one CUDA graph, so the GPU never waits for the CPU
  bool is_sequence_parallel = false;
  bool shards_optimiser = false;
  double skew = 1;
  std::uint64_t steps = 1;

  /// Of a micro-batch, on one rank.
  std::uint64_t tokens() const {
    return ceil_div(std::uint64_t{sequence} * micro_batch, split.context);
  }

  /// The same where ranks of a tensor group do not need them all, as in norms.
  std::uint64_t own_tokens() const {
    return is_sequence_parallel ? ceil_div(tokens(), split.tensor) : tokens();
  }

  /// The bytes of a layer's GEMMs' operands.
  std::uint32_t operand() const { return precision == Precision::Fp8 ? 1 : element; }
};

/// What the GPU that needs most holds at its peak.
struct TrainingMemory {
  std::uint32_t stage = 0;
  std::uint64_t weights = 0;
  std::uint64_t gradients = 0;
  std::uint64_t optimiser = 0;
  std::uint64_t activations = 0;

  std::uint64_t total() const { return weights + gradients + optimiser + activations; }
};

TrainingMemory memory_of(const Training& training);

std::shared_ptr<const Activity> make_training(const Training& training, const MakeCollective& make);

}  // namespace weft::workload
