#pragma once

#include "weft/core/parameters.h"
#include "weft/host/host_config.h"

namespace weft::scenario {

/// A host is one GPU with its NIC. A server is the hosts that one scale-up domain joins.
struct ServerSettings {
  std::uint32_t gpus = 1;
  std::uint32_t nics = 0;
  ScaleUpConfig link;

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
