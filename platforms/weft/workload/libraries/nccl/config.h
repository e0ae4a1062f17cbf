#pragma once

#include <optional>

#include "weft/workload/libraries/costs.h"

namespace weft::libraries::nccl {

enum class Protocol : std::uint8_t { Ll, Ll128, Simple, Auto };
inline constexpr std::string_view kProtocolNames[] = {"ll", "ll128", "simple", "auto"};

/// The settings that NCCL's users turn.
struct Config {
  Protocol protocol = Protocol::Auto;
  std::uint32_t channels = 0;  ///< 0 leaves them to the search
  std::uint32_t queue_pairs = 1;
  std::uint64_t buffer = 4_MiB;
  bool nvls = true;
  bool collnet = false;
  bool pxn = true;
  bool gpudirect = true;
  bool graph = false;
  std::uint32_t gpus_per_thread = 1;

  void declare(Parameters& parameters);
};

enum class Architecture : std::uint8_t { Volta, Ampere, Hopper, Blackwell };
inline constexpr std::string_view kArchitectureNames[] = {"volta", "ampere", "hopper", "blackwell"};

/// All that NCCL knows of the cluster, and that its kernels and proxies depend on.
struct System {
  Config config;
  GpuCosts gpu;
  CpuCosts cpu;
  Architecture architecture = Architecture::Hopper;
  double nvlink_share = 1;    ///< the links' rate over that of this GPU's own NVLink
  double multimem_bytes = 1;  ///< on NVLink for each byte of data, counted as stores
  Rate nic_rate;              ///< of a host's ports together
  Time pcie_time{0};          ///< of a message, as far as the host's model leaves it out
  Time pcie_round_trip{0};
  std::optional<Rate> host_link;  ///< without GPUDirect, what all data crosses twice
  bool is_mesh = false;
  bool switch_reduces = true;
  bool has_ll128 = true;  ///< it needs GPUDirect between servers
};

}  // namespace weft::libraries::nccl
