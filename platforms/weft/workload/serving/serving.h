#pragma once

#include "weft/workload/jobs/job.h"
#include "weft/workload/models/kernels.h"

/// A job that serves a model, with continuous batching.
namespace weft::workload {

/// A worker is some consecutive ranks that run each batch together.
struct Serving {
  struct ScaleUp {
    double bytes_a_second = 1;
    Time latency{0};
  };

  ModelShape model;
  Kernels kernels;
  std::uint32_t element = 2;  ///< of activations and of the KV cache
  std::uint32_t operand = 2;  ///< of weights
  Dispatcher dispatcher = Dispatcher::DeepEp;
  ScaleUp scale_up;

  std::uint32_t tensor = 1;
  std::uint32_t expert = 1;
  std::uint32_t prefill_workers = 0;  ///< the first ones; with none, every worker does both
  std::uint32_t workers = 1;
  std::vector<std::uint32_t> servers;  ///< by rank

  std::uint64_t requests = 100;
  double rate = 0;  ///< requests a second
  std::uint32_t prompt = 2048;
  std::uint32_t output = 128;
  double spread = 0.5;  ///< both are up to this share shorter or longer
  std::uint32_t max_batch = 256;
  std::uint32_t token_budget = 8192;

  std::uint32_t worker_ranks() const { return std::max(tensor, expert); }

  /// The tensor groups of a worker, each of which runs attention for its own requests.
  std::uint32_t replicas() const { return worker_ranks() / tensor; }

  // On one GPU.
  std::uint64_t weight_bytes() const;
  std::uint64_t token_cache() const { return model.cached(tensor) * element * model.layers; }

  /// The tokens that a worker's KV cache holds.
  std::uint64_t cache_tokens() const;
  std::uint64_t longest(std::uint32_t mean) const {
    return std::max<std::int64_t>(std::llround(mean * (1 + spread)), 1);
  }
};

std::shared_ptr<const Activity> make_serving(const Serving& serving, const MakeCollective& make);

}  // namespace weft::workload
