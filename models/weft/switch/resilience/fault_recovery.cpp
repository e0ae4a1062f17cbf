#include "weft/switch/resilience/fault_recovery.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace weft {
namespace {

constexpr double kWeightSteps = 16;

bool are_healthy(const std::vector<Health>& health) {
  return std::ranges::count(health, kFullHealth) == std::ssize(health);
}

}  // namespace

FaultRecovery::FaultRecovery(Calendar& calendar, RecoveryPlan plan, ForwardingTable& table,
                             std::size_t ports, RemoteQueues* remote, NotifyNeighbours notify,
                             std::function<void(bool)> on_change)
    : plan_(std::move(plan)),
      table_(table),
      given_(std::make_shared<ForwardingTable>(table)),
      ports_(ports),
      remote_(remote),
      notify_(std::move(notify)),
      on_change_(std::move(on_change)),
      planned_(calendar, Phase::Memory,
               [this] {
                 follow_plan();
                 update_.at(update_.now());
               }),
      update_(calendar, Phase::Software,
              [this] {
                if (update()) notify_neighbours(FaultPhase::HealthChange);
              }),
      notifications_(calendar, Phase::Receive,
                     std::bind_front(&FaultRecovery::on_notification, this)) {
  follow_plan();
}

void FaultRecovery::expect(const FaultNotification& notification, FaultPhase phase, Time time) {
  if (phase != FaultPhase::InitialHealth)
    return notifications_.add_ranked(time, notification.port, notification);
  ports_[notification.port].beyond = notification.health;
}

void FaultRecovery::follow_plan() {
  const Time now = planned_.now();
  for (; next_event_ < plan_.ports.size() && plan_.ports[next_event_].at <= now; ++next_event_)
    ports_.at(plan_.ports[next_event_].port).health = plan_.ports[next_event_].health;
  for (; reroutes_ < plan_.reroutes.size() && plan_.reroutes[reroutes_].at <= now; ++reroutes_) {
    given_ = plan_.reroutes[reroutes_].table;
    is_new_table_ = true;
    announced_ = nullptr;
    for (Port& port : ports_) port.beyond = nullptr;
  }
  planned_.at(std::min(next_event_ < plan_.ports.size() ? plan_.ports[next_event_].at : kNever,
                       reroutes_ < plan_.reroutes.size() ? plan_.reroutes[reroutes_].at : kNever));
}

void FaultRecovery::on_notification(const FaultNotification& notification) {
  if (notification.reroutes != reroutes_) return;
  ports_[notification.port].beyond = notification.health;
  update_.no_later_than(update_.now());
}

// A neighbour's weight is the smaller of the capacity of the cables to it, and of its paths onward.
Health FaultRecovery::choose(const std::vector<std::uint16_t>& given, std::uint32_t leaf,
                             std::vector<std::uint16_t>& chosen) const {
  const auto beyond = [leaf](const Port& port) {
    return port.beyond ? (*port.beyond)[leaf] : kFullHealth;
  };
  const auto is_healthy = [&](std::uint16_t port) {
    return ports_[port].health == kFullHealth && beyond(ports_[port]) == kFullHealth;
  };
  chosen = given;
  if (std::ranges::all_of(given, is_healthy)) return kFullHealth;

  std::vector<double> near(ports_.size());
  std::vector<double> far(ports_.size());
  for (const std::uint16_t port : given) {
    near[ports_[port].neighbour] += ports_[port].health;
    far[ports_[port].neighbour] += beyond(ports_[port]);
  }
  std::vector<double> weights;
  for (const std::uint16_t index : given) {
    const Port& port = ports_[index];
    weights.push_back(
        port.health == 0 ? 0
                         : port.health * std::min(far[port.neighbour] / near[port.neighbour], 1.0));
  }
  const double max = std::ranges::max(weights);
  chosen.clear();
  if (max == 0) return 0;
  std::vector<int> copies;
  int divisor = 0;
  for (const double weight : weights) {
    const double steps = plan_.weighs ? std::round(kWeightSteps * weight / max) : 1;
    copies.push_back(weight == 0 ? 0 : std::max(static_cast<int>(steps), 1));
    divisor = std::gcd(divisor, copies.back());
  }
  for (int round = 0; round < kWeightSteps; round += divisor) {
    for (std::size_t place = 0; place < given.size(); ++place) {
      if (copies[place] > round) chosen.push_back(given[place]);
    }
  }
  if (!plan_.weighs) return kFullHealth;
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  return static_cast<Health>(std::ceil(sum / static_cast<double>(given.size()) - 1e-9));
}

bool FaultRecovery::update() {
  constexpr std::uint16_t kNoGroup = ForwardingTable::kNoGroup;
  const std::size_t leaves = table_.group_of_leaf.size();
  ForwardingTable next{table_.attachments, table_.own_leaf};
  next.group_of_leaf.assign(leaves, kNoGroup);
  std::vector<Health> health(leaves, kFullHealth);
  if (given_) {
    // The manager's groups keep their numbers, so that a table with no fault in it is as it was.
    next.groups = given_->groups;
    next.detour_of_leaf = given_->detour_of_leaf;
    std::map<std::vector<std::uint16_t>, std::uint16_t> added;
    std::vector<std::uint16_t> chosen;
    const auto prune = [&](std::uint16_t& group, std::uint32_t leaf) {
      if (group == kNoGroup) return kFullHealth;
      const Health left = choose(given_->groups[group], leaf, chosen);
      if (chosen.empty()) {
        group = kNoGroup;
      } else if (chosen != given_->groups[group]) {
        group = added.try_emplace(chosen, next.groups.size()).first->second;
        if (group == next.groups.size()) next.groups.push_back(chosen);
      }
      return left;
    };
    next.group_of_leaf = given_->group_of_leaf;
    for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
      health[leaf] = prune(next.group_of_leaf[leaf], leaf);
      if (!next.detour_of_leaf.empty()) prune(next.detour_of_leaf[leaf], leaf);
    }
  }
  if (std::exchange(is_new_table_, false) || next.groups != table_.groups ||
      next.group_of_leaf != table_.group_of_leaf || next.detour_of_leaf != table_.detour_of_leaf) {
    if (given_) move_fixed_routes(next);
    table_ = std::move(next);
    last_change_ = update_.now();
    on_change_(!given_);
  }
  const auto is_damaged = [](const Port& port) {
    return port.health != kFullHealth || (port.beyond && !are_healthy(*port.beyond));
  };
  if (remote_ != nullptr) remote_->set_active(std::ranges::any_of(ports_, is_damaged));
  if (announced_ ? *announced_ == health : are_healthy(health)) return false;
  announced_ = std::make_shared<const std::vector<Health>>(std::move(health));
  return true;
}

// A fixed route whose port is still usable keeps it. The other entries of the LFT are dealt out
// over the group, and the other exact matches are left to the policy.
void FaultRecovery::move_fixed_routes(ForwardingTable& table) const {
  const auto group_of = [&table](Address address) -> const std::vector<std::uint16_t>* {
    const std::uint32_t leaf = table.leaf_of(address);
    if (leaf == ForwardingTable::kNoLeaf || table.group_of_leaf[leaf] == ForwardingTable::kNoGroup)
      return nullptr;
    return &table.groups[table.group_of_leaf[leaf]];
  };
  table.port_of_address = given_->port_of_address;
  std::size_t turn = 0;
  for (Address address = 0; address < table.port_of_address.size(); ++address) {
    const auto* const group = group_of(address);
    std::uint16_t& port = table.port_of_address[address];
    if (group != nullptr && std::ranges::count(*group, port) == 0)
      port = (*group)[turn++ % group->size()];
  }
  for (const auto& [match, port] : given_->exact_matches) {
    const auto* const group = group_of(std::get<1>(match));
    if (group != nullptr && std::ranges::count(*group, port) > 0)
      table.exact_matches.emplace(match, port);
  }
}

}  // namespace weft
