#pragma once

#include <string>

#include "weft/core/units.h"

namespace weft {
class Parameters;
}

/// What a collective library's work costs. Each value belongs to a generation of GPU or CPU.
namespace weft::libraries {

struct GpuCosts {
  std::string chip;
  Time kernel_time{0};
  Time ll_pass{0};
  Time ll128_pass{0};
  Time simple_step{0};
  Rate warp_rate{1};
  Rate warp_store_rate{1};
  Rate warp_ll_rate{1};
  Rate warp_multimem_rate{1};

  void declare(Parameters& parameters);
};

struct CpuCosts {
  Time enqueue_time = 4500_ns;
  Time proxy_time = 400_ns;
  Time proxy_latency = 1500_ns;
  Rate flag_rate = 80_Gbps;

  void declare(Parameters& parameters);
};

}  // namespace weft::libraries
