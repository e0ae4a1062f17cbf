#pragma once

#include <string>

#include "weft/adapter/adapter_config.h"
#include "weft/host/host_config.h"

namespace weft::scenario {

struct HostSettings {
  static constexpr Time kUsualMemoryLatency = 90_ns;

  std::string kind = "ideal";
  Time memory_latency{0};
  Rate memory_rate;  ///< 0 is no limit
  Time post_time = 50_ns;
  std::uint32_t nics = 1;
  PcieConfig pcie;
  AdapterConfig adapter;

  bool has_pcie() const { return kind == "pcie"; }

  /// What a real host's memory adds to a DMA read, beyond the latency of an ideal host's.
  Time memory_time_left_out() const { return std::max(kUsualMemoryLatency - memory_latency, 0_ps); }

  /// Unloaded, to read a packet's payload.
  Time read_time(std::uint32_t bytes) const {
    return memory_latency + (memory_rate.bits_per_second > 0 ? memory_rate.time_for(bytes) : 0_ps) +
           (has_pcie() ? 2 * pcie.latency + pcie.rate().time_for(pcie.request_bytes() +
                                                                 pcie.bytes_to_complete(bytes))
                       : 0_ps);
  }

  /// What PCIe carries of payload in packets of this size, when they are written to memory.
  Rate pcie_goodput(std::uint32_t bytes) const {
    return {static_cast<std::uint64_t>(Uint128{pcie.rate().bits_per_second} * bytes /
                                       pcie.bytes_to_write(bytes))};
  }

  /// The least time that a packet's payload takes up on the way to or from memory.
  Time time_for(std::uint32_t bytes) const;

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
