#pragma once

#include <cstdint>
#include <string_view>

#include "weft/workload/jobs/job.h"
#include "weft/workload/jobs/trace.h"

/// The jobs that train or serve a large language model.
namespace weft::workload {

/// A decoder-only transformer with grouped-query attention and a gated feed-forward block.
struct ModelShape {
  std::uint32_t layers = 0;
  std::uint32_t hidden = 0;
  std::uint32_t feed_forward = 0;
  std::uint32_t heads = 0;
  std::uint32_t kv_heads = 0;
  std::uint32_t vocabulary = 0;
  std::uint32_t experts = 1;
  std::uint32_t active_experts = 1;

  /// The elements of a token's key, and of its value, in one layer.
  std::uint64_t kv_width() const { return std::uint64_t{hidden} / heads * kv_heads; }

  // Parameters. Norms and routers are left out, being under 0.01%.
  std::uint64_t attention() const { return 2 * (hidden + kv_width()) * hidden; }
  std::uint64_t expert() const { return std::uint64_t{3} * hidden * feed_forward; }
  std::uint64_t embedding() const { return std::uint64_t{vocabulary} * hidden; }
  std::uint64_t parameters() const {
    return layers * (attention() + experts * expert()) + 2 * embedding();
  }

  // Operations for one token, forwards. Causal attention looks at half the sequence on average.
  double attention_flops(std::uint64_t sequence) const {
    return 2 * static_cast<double>(attention() + sequence * hidden);
  }
  double feed_forward_flops() const { return 2 * static_cast<double>(active_experts * expert()); }
  double head_flops() const { return 2 * static_cast<double>(embedding()); }
};

struct ModelPreset {
  std::string_view name;
  ModelShape shape;
};

/// As their makers publish them.
inline constexpr ModelPreset kModels[] = {{"llama-3.1-8b", {32, 4096, 14336, 32, 8, 128256}},
                                          {"llama-3.1-70b", {80, 8192, 28672, 64, 8, 128256}},
                                          {"mixtral-8x7b", {32, 4096, 14336, 32, 8, 32000, 8, 2}}};

/// Ranks count through tensor first, then FSDP's shards, then data replicas, then pipeline stages.
/// Experts are spread over `expert` neighbours among the shards and replicas.
struct Parallelism {
  std::uint32_t tensor = 1;
  std::uint32_t fsdp = 1;
  std::uint32_t data = 1;
  std::uint32_t pipeline = 1;
  std::uint32_t expert = 1;

  std::uint32_t batches() const { return fsdp * data; }
};

struct Training {
  ModelShape model;
  Parallelism split;
  std::uint32_t element = 2;
  std::uint32_t sequence = 0;
  std::uint32_t micro_batch = 1;    ///< sequences
  std::uint32_t micro_batches = 1;  ///< in a step
  double flops = 0;                 ///< that one GPU achieves
  bool overlaps = true;

  std::uint64_t tokens() const { return std::uint64_t{sequence} * micro_batch; }
};

/// One step, on the one-forward-one-backward schedule.
Trace training_step(const Training& training);

/// Disaggregated serving. A worker is `tensor` consecutive ranks, and those that prefill come
/// first.
struct Inference {
  ModelShape model;
  std::uint32_t element = 2;
  std::uint32_t tensor = 1;
  std::uint32_t prefill_workers = 1;
  std::uint32_t decode_workers = 1;
  std::uint64_t requests = 100;
  double rate = 0;  ///< requests a second
  std::uint32_t prompt = 2048;
  double spread = 0.5;  ///< prompts are up to this share shorter or longer
  double flops = 0;
  Rate memory_rate = 26'800_Gbps;
};

std::shared_ptr<const Activity> make_inference(const Inference& inference,
                                               const MakeCollective& make);

}  // namespace weft::workload
