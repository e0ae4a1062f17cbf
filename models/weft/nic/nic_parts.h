#pragma once

#include "weft/link/link_port.h"
#include "weft/nic/dma/dma_engine.h"
#include "weft/nic/front_end.h"
#include "weft/nic/nic_counters.h"
#include "weft/nic/nic_traits.h"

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

  Time now() const { return domain.now(); }
};

}  // namespace weft
