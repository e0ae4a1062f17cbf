#pragma once

#include "weft/workload/jobs/job.h"
#include "weft/workload/jobs/model_shape.h"

namespace weft::workload {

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
