#pragma once

#include "weft/link/flow_control/flow_control.h"
#include "weft/nic/nic_traits.h"
#include "weft/switch/routing.h"

namespace weft::plan {

/// What a scenario's policies need and offer. Other code asks these, and never a policy's name.
struct Traits {
  NicTraits nic;
  RoutingTraits routing;
  FlowControlTraits flow_control;
  bool has_voqs = false;  ///< whether leaves queue at the ingress, and send cells on credit
};

}  // namespace weft::plan
