#include "weft/cycle/platform.h"
#include "weft/mpi/share.h"

namespace weft::cycle {
namespace {

using topology::End;
using topology::NodeKind;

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
  std::vector<RecoveryPlan> plans = platform.tables.recovery_plans(
      scenario, [&](std::uint32_t chip) { return platform.switches[chip] != nullptr; });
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
