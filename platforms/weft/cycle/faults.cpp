

#include <cmath>

#include "weft/cycle/platform.h"
#include "weft/mpi/share.h"

namespace weft::cycle {
namespace {

using topology::End;
using topology::NodeKind;

std::vector<RecoveryPlan> plans_by_switch(const Platform& platform) {
  const plan::Scenario& scenario = platform.run.scenario;
  const scenario::FaultSettings& settings = scenario.settings.faults;
  std::vector<RecoveryPlan> plans(scenario.graph.switches.size(),
                                  {.hop_time = settings.hop_time, .weighs = settings.weighted});
  for (const auto& [at, index, share] : scenario.faults.news) {
    const topology::Cable& cable = scenario.graph.cables[index];
    for (const End& end : {cable.a, cable.b})
      plans[end.node].ports.push_back(
          {at, end.port, static_cast<Health>(std::ceil(share * kFullHealth))});
  }
  for (std::uint32_t chip = 0; chip < plans.size(); ++chip) {
    if (!platform.switches[chip]) continue;
    std::map<const topology::Routes*, std::shared_ptr<const ForwardingTable>> tables{{nullptr, {}}};
    for (const auto& [at, routes] : scenario.faults.reroutes) {
      const auto [entry, is_new] = tables.try_emplace(routes.get());
      if (is_new)
        entry->second = std::make_shared<ForwardingTable>(platform.tables.of(chip, *routes));
      plans[chip].reroutes.push_back({at, entry->second});
    }
  }
  return plans;
}

// In rounds, so that what a switch hears does not depend on its process.
void settle(Platform& platform, const std::vector<FaultRecovery*>& recoveries) {
  for (bool has_news = true; has_news;) {
    std::vector<FaultRecovery*> changed;
    for (FaultRecovery* const recovery : recoveries) {
      if (recovery->update()) changed.push_back(recovery);
    }
    for (FaultRecovery* const recovery : changed) recovery->announce();
    if (platform.boundary) platform.boundary->exchange({});
    has_news = mpi::any(platform.team, !changed.empty());
  }
}

}  // namespace

void prepare_for_faults(Platform& platform) {
  const plan::Scenario& scenario = platform.run.scenario;
  if (scenario.faults.news.empty() && scenario.faults.reroutes.empty()) return;
  std::vector<RecoveryPlan> plans = plans_by_switch(platform);
  std::vector<FaultRecovery*> recoveries;
  for (std::uint32_t chip = 0; chip < plans.size(); ++chip) {
    if (!platform.switches[chip]) continue;
    Resilience& resilience = platform.switches[chip]->resilience();
    recoveries.push_back(&resilience.recover_by(std::move(plans[chip])));
    if (platform.boundary) platform.boundary->add_switch(chip, resilience.rx);
  }
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (cable.a.kind == NodeKind::Host || cable.b.kind == NodeKind::Host) continue;
    for (const auto& [near, far] : {std::pair(cable.a, cable.b), std::pair(cable.b, cable.a)}) {
      if (!platform.is_here(near)) continue;
      FaultTargetSocket& neighbour = platform.is_here(far)
                                         ? platform.switches[far.node]->resilience().rx
                                         : platform.boundary->far_switch(far.node);
      platform.switches[near.node]->resilience().join(near.port, neighbour, far.port);
    }
  }
  settle(platform, recoveries);
}

}  // namespace weft::cycle
