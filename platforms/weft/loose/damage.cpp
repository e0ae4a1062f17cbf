#include "weft/loose/damage.h"

namespace weft::loose {

using topology::End;
using topology::NodeKind;

Damage::Damage(const plan::Scenario& scenario, const runtime::Tables& tables)
    : scenario_(scenario) {
  const plan::FaultPlan& faults = scenario.faults;
  for (const auto& [cable, schedule] : faults.schedules) {
    for (const LinkSchedule::Period& period : schedule->periods()) changes_.insert(period.from);
  }
  for (const plan::FaultPlan::News& news : faults.news) changes_.insert(news.at);
  for (const plan::FaultPlan::Reroute& reroute : faults.reroutes) changes_.insert(reroute.at);

  const topology::Graph& graph = scenario.graph;
  std::vector<RecoveryPlan> plans =
      tables.recovery_plans(scenario, [](std::uint32_t /*chip*/) { return true; });
  tables_.reserve(plans.size());
  for (std::uint32_t chip = 0; chip < plans.size(); ++chip) {
    const std::size_t ports = graph.switches[chip].ports.size();
    FaultRecovery& recovery = *recoveries_.emplace_back(std::make_unique<FaultRecovery>(
        calendar_, std::move(plans[chip]), tables_.emplace_back(tables.of(chip, scenario.routes)),
        ports, nullptr,
        [this, chip](FaultNotification notification, FaultPhase /*phase*/, Time /*at*/) {
          notify_neighbours(chip, std::move(notification));
        },
        [](bool /*stopped*/) {}));
    std::map<std::uint32_t, std::uint16_t> numbers;
    for (End end{NodeKind::Switch, chip}; end.port < ports; ++end.port) {
      if (const End& far = graph.peer(end); far.kind == NodeKind::Switch)
        recovery.set_neighbour(end.port, numbers.try_emplace(far.node, end.port).first->second);
    }
  }
  for (const auto& recovery : recoveries_) {
    if (recovery->update()) recovery->announce();
  }
  advance_to(0_ps);
}

void Damage::notify_neighbours(std::uint32_t chip, FaultNotification notification) {
  const topology::Graph& graph = scenario_.graph;
  for (End end{NodeKind::Switch, chip}; end.port < graph.switches[chip].ports.size(); ++end.port) {
    const End& far = graph.peer(end);
    if (far.kind != NodeKind::Switch) continue;
    notification.port = far.port;
    recoveries_[far.node]->expect(notification, FaultPhase::HealthChange, calendar_.now());
  }
}

Time Damage::next_change() const {
  const auto next = changes_.upper_bound(now_);
  return next != changes_.end() ? *next : kNever;
}

void Damage::advance_to(Time now) {
  now_ = now;
  calendar_.run_before(now + 1_ps);
}

const LinkSchedule::Period* Damage::state(std::uint32_t cable) const {
  const auto found = scenario_.faults.schedules.find(cable);
  return found != scenario_.faults.schedules.end() ? &found->second->at(now_) : nullptr;
}

Time Damage::cut_at(std::uint32_t cable) const {
  const LinkSchedule& schedule = *scenario_.faults.schedules.at(cable);
  Time time = now_;
  while (time != kNever && schedule.at(time).is_up) time = schedule.next_change(time);
  return time;
}

}  // namespace weft::loose
