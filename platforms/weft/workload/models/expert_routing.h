#pragma once

#include <algorithm>
#include <cmath>

#include "weft/workload/models/model_shape.h"

namespace weft::workload {

enum class Dispatcher : std::uint8_t { DeepEp, DeepEpLowLatency, AllToAll };
inline constexpr std::string_view kDispatcherNames[] = {"deepep", "deepep-low-latency",
                                                        "all-to-all"};

/// Each rank's tokens on their way to the experts, or back.
struct ExpertRouting {
  ExpertRouting(const ModelShape& model, std::uint64_t count, std::uint32_t element, Dispatcher by)
      : tokens(count),
        // FP8 has an FP32 scale for each 128 elements.
        token_bytes(element == 1 ? model.hidden + model.hidden / 32 : model.hidden * element),
        active(model.active_experts),
        groups(model.expert_groups),
        active_groups(model.active_groups),
        dispatcher(by) {}

  /// With a copy of a token for each of its experts.
  std::uint64_t bytes() const { return tokens * active * token_bytes; }

  /// The chance that a token goes to one of `places` ranks or servers, which has `share` of the
  /// load.
  double chance(double share, std::uint32_t places) const {
    const double is_open = places >= groups ? std::max(1.0 * active_groups / groups, share) : 1;
    return is_open * (1 - std::pow(1 - std::min(share / is_open, 1.0), active));
  }

  auto operator<=>(const ExpertRouting&) const = default;

  std::uint64_t tokens;
  std::uint32_t token_bytes;
  std::uint32_t active;
  std::uint32_t groups;
  std::uint32_t active_groups;
  Dispatcher dispatcher;
  std::uint32_t senders = ~0U;  ///< only the first so many ranks have tokens
};

}  // namespace weft::workload
