#pragma once

#include "weft/workload/serving/batcher.h"

/// What an iteration of a worker costs.
namespace weft::workload {

enum class LayerCall : std::uint8_t { Sum, Dispatch, Combine };

/// Compute, in seconds, and then a collective if there is one.
struct Phase {
  double seconds = 0;
  std::optional<LayerCall> call;
};

/// Of the busiest rank.
std::vector<Phase> layer_phases(const Serving& serving, const Batch& batch, bool with_experts);
double head_seconds(const Serving& serving, const Batch& batch);

/// For a tensor group with so many tokens. Its ranks are left out.
CollectiveRequest layer_request(const Serving& serving, LayerCall call, std::uint64_t tokens);

/// Inside a server, servers use kernels of their own, which load and store over the scale-up links.
double seconds_in_server(const Serving& serving, LayerCall call, std::uint64_t tokens);

}  // namespace weft::workload
