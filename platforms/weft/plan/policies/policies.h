#pragma once

#include "weft/plan/scenario.h"

namespace weft::plan {

/// Fills in the policies that follow from the others, and refuses those that cannot work together.
Traits choose_policies(scenario::Keys& keys, scenario::Settings& settings);

/// The part of that which is the NIC's.
NicTraits choose_nic_policies(scenario::Keys& keys, scenario::Settings& settings,
                              const RoutingTraits& routing, bool has_voqs);

/// Refuses the keys of policies that were not chosen.
void exclude_other_policies_keys(scenario::Keys& keys, scenario::Settings& settings);

/// Has each policy that was chosen work out its own defaults.
void derive_policies_defaults(scenario::Keys& keys, scenario::Settings& settings,
                              const FabricFacts& facts);

}  // namespace weft::plan
