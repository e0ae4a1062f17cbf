#pragma once

#include "weft/core/parameters.h"
#include "weft/workload/serving/serving.h"
#include "weft/workload/training/training.h"

namespace weft::scenario {

inline constexpr std::uint64_t kMaxMicroBatches = 1U << 16;

/// The keys of a job that trains or serves a model. Serving reads those that both have from
/// `training`.
struct ModelSettings {
  std::string model{workload::kModels[0].name};
  workload::ModelShape shape;
  double tflops = 400;
  double jitter = 0;
  std::uint32_t stragglers = 0;
  double straggler_slowdown = 1.5;

  workload::Training training{.sequence = 8192};
  std::uint32_t expert_tensor = 1;
  std::uint64_t global_batch = 0;
  workload::Campaign campaign;

  workload::Serving serving;
  Rate memory_rate{1};

  /// Declares each key after `prefix`.
  void declare_model(Parameters& parameters, const std::string& prefix);
};

}  // namespace weft::scenario
