#pragma once

#include <string>

#include "weft/core/units.h"

namespace weft {
class Parameters;
}

/// What a collective library's work costs. A GPU's preset has the values of its generation, and of
/// the CPUs that are sold with it.
namespace weft::libraries {

struct GpuCosts {
  std::string chip;
  Time kernel_time{0};
  Time memory_wait{0};
  Time ll128_pass{0};
  Time ll128_setup{0};
  Time simple_step{0};
  Time fence_time{0};
  Time host_fence_time{0};
  Rate warp_rate{1};
  Rate warp_store_rate{1};
  Rate warp_ll_rate{1};
  Rate warp_multimem_rate{1};

  void declare(Parameters& parameters);
};

struct CpuCosts {
  Time enqueue_time{0};
  Time proxy_time{0};
  Time proxy_latency{0};
  Rate flag_rate{1};

  void declare(Parameters& parameters);
};

}  // namespace weft::libraries
