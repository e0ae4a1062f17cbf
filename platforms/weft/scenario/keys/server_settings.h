#pragma once

#include "weft/core/parameters.h"
#include "weft/host/host_config.h"

namespace weft::scenario {

inline constexpr std::uint32_t kMaxScaleUpLinks = 64;
inline constexpr std::uint32_t kMeshLinks = 7;
inline constexpr std::string_view kServerFaultsKey = "server.faults";

/// A host is one GPU with its NIC. A server is the hosts that one scale-up domain joins.
struct ServerSettings {
  std::uint32_t gpus = 1;
  std::uint32_t nics = 0;
  ScaleUpConfig link;
  bool is_mesh = false;
  bool reduces = true;

  // At packet level.
  std::string fabric;  ///< empty for bursts
  std::uint32_t links = 1;
  Time switch_latency{0};
  double loss = 0;

  /// Of one link, for frames.
  Rate link_rate() const {
    return {std::max<std::uint64_t>(link.rate_of_frames().bits_per_second / links, 1)};
  }

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
