#pragma once

#include "weft/congestion/spraying.h"
#include "weft/link/flow_control/flow_control.h"
#include "weft/nic/placement.h"
#include "weft/scenario/settings.h"
#include "weft/switch/crossbar/allocator.h"
#include "weft/switch/egress/scheduler.h"
#include "weft/switch/mmu/admission.h"
#include "weft/switch/routing.h"

namespace weft::scenario {

/// One kind of policy, as a scenario has it.
template <class Registry, class Config>
struct PolicyKind {
  const Registry& registry;
  std::string_view key;  ///< that chooses one
  const std::string& choice;
  OwnSettings& own;
  Config& config;  ///< that its policies may give defaults to
};

/// Calls `visit` with each kind.
template <class Visit>
void for_each_policy_kind(Settings& settings, Visit visit) {
  const auto kind = [&]<class Registry, class Config>(const Registry& registry, const char* key,
                                                      const std::string& choice, OwnSettings& own,
                                                      Config& config) {
    visit(PolicyKind<Registry, Config>{registry, key, choice, own, config});
  };
  LinkConfig& link = settings.link;
  SwitchConfig& chip = settings.switches;
  NicConfig& nic = settings.nic;
  TransportConfig transport = nic.for_transport();
  std::monostate none;
  kind(flow_control_policies(), "link.flow_control", link.flow_control, link.own, link);
  kind(scheduling_policies(), "link.scheduler", link.scheduler, link.own, link);
  kind(admission_policies(), "switch.admission", chip.admission, chip.own, chip);
  kind(allocator_policies(), "switch.crossbar.allocator", chip.crossbar.allocator, chip.own, chip);
  kind(routing_policies(), "switch.routing", chip.routing, chip.own, none);
  kind(transports(), "nic.transport", nic.transport, nic.own, transport);
  kind(congestion_schemes(), "nic.congestion", nic.congestion.scheme, nic.congestion.own,
       nic.congestion);
  kind(placement_policies(), "nic.placement", nic.placement, nic.own, none);
  kind(spraying_policies(), "nic.spraying", nic.uet.spraying, nic.own, none);
}

}  // namespace weft::scenario
