#pragma once

#include "weft/core/units.h"

namespace weft {

class Parameters;

/// The host's cores, when they and not the NIC run the transport.
struct StackConfig {
  std::uint32_t cores = 16;
  Time packet_cost = 300_ns;
  Rate copy_rate = 50_Gbps;

  Time cost(std::uint32_t payload_bytes) const {
    return packet_cost + copy_rate.time_for(payload_bytes);
  }
  void declare(Parameters& parameters);
};

}  // namespace weft
