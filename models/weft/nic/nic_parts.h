#pragma once

#include "weft/link/link_port.h"
#include "weft/nic/dma/dma_engine.h"
#include "weft/nic/front_end.h"
#include "weft/nic/nic_counters.h"
#include "weft/nic/nic_traits.h"
#include "weft/nic/reorder/reorder_pool.h"

namespace weft {

/// What all the blocks of a NIC share.
struct NicParts {
  Domain& domain;
  DmaEngine& dma;
  NicConfig config;
  NicTraits traits = traits_of(config);
  FrontEnd* front = nullptr;  ///< null when requests are posted by calls
  std::vector<std::unique_ptr<LinkPort>> ports;
  std::vector<Address> addresses;  ///< by port
  NicCounters counters;
  ReorderPool reorder_pool{domain.calendar(), config.reorder_pool, config.reorder_spill_time};

  Time now() const { return domain.now(); }
};

}  // namespace weft
