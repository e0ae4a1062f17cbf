#include "weft/runtime/tables.h"

#include <cmath>

namespace weft::runtime {

static_assert(topology::kNoLeaf == ForwardingTable::kNoLeaf);
static_assert(topology::kNoRoute == ForwardingTable::kNoGroup);

Tables::Tables(const RunState& run)
    : attachments_(std::make_shared<std::vector<ForwardingTable::Attachment>>()),
      matches_(run.scenario.graph.switches.size()) {
  for (const topology::Attachment& place : run.scenario.routes.attachments)
    attachments_->push_back({place.leaf, place.port});
  for (const plan::ExactMatch& match : run.scenario.exact_matches) {
    matches_[match.exit.node][{run.address_of(match.from), run.address_of(match.to),
                               match.stripe}] = match.exit.port;
  }
}

ForwardingTable Tables::of(std::uint32_t chip, const topology::Routes& routes) const {
  const topology::SwitchRoutes& own = routes.switches[chip];
  return {attachments_,        own.own_leaf,       own.groups,    own.group_of_leaf,
          own.port_of_address, own.detour_of_leaf, matches_[chip]};
}

std::vector<RecoveryPlan> Tables::recovery_plans(
    const plan::Scenario& scenario, const std::function<bool(std::uint32_t)>& is_wanted) const {
  const scenario::FaultSettings& settings = scenario.settings.faults;
  std::vector<RecoveryPlan> plans(scenario.graph.switches.size(),
                                  {.hop_time = settings.hop_time, .weighs = settings.weighted});
  for (const auto& [at, index, share] : scenario.faults.news) {
    const topology::Cable& cable = scenario.graph.cables[index];
    for (const topology::End& end : {cable.a, cable.b})
      plans[end.node].ports.push_back(
          {at, end.port, static_cast<Health>(std::ceil(share * kFullHealth))});
  }
  for (std::uint32_t chip = 0; chip < plans.size(); ++chip) {
    if (!is_wanted(chip)) continue;
    std::map<const topology::Routes*, std::shared_ptr<const ForwardingTable>> tables{{nullptr, {}}};
    for (const auto& [at, routes] : scenario.faults.reroutes) {
      const auto [entry, is_new] = tables.try_emplace(routes.get());
      if (is_new) entry->second = std::make_shared<ForwardingTable>(of(chip, *routes));
      plans[chip].reroutes.push_back({at, entry->second});
    }
  }
  return plans;
}

}  // namespace weft::runtime
