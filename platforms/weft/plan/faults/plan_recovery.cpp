#include <fmt/format.h>

#include <boost/icl/interval_set.hpp>

#include "weft/core/quantity.h"
#include "weft/plan/faults/faults.h"

/// When switches, their manager and the hosts learn of each fault, and how long traffic may be
/// stopped until they have.
namespace weft::plan {
namespace {

using topology::DownCables;
using topology::NodeKind;
using News = FaultPlan::News;

constexpr double kMaxSteps = 2e9;
constexpr std::size_t kMaxNewTables = 64;
constexpr std::size_t kMaxPartitions = 8;

Time later(Time time, Time delay) { return time == kNever ? kNever : time + delay; }

bool joins_switches(const topology::Cable& cable) {
  return cable.a.kind == NodeKind::Switch && cable.b.kind == NodeKind::Switch;
}

/// The changes as one sees them who takes `delay` to act, and so misses those that do not last. All
/// know what holds from the start.
std::vector<News> news_after(const Scenario& scenario, Time delay, bool tells_rates) {
  std::vector<News> news;
  for (const auto& [cable, schedule] : scenario.faults.schedules) {
    const auto full =
        static_cast<double>(scenario.rate_of(scenario.graph.cables[cable]).bits_per_second);
    const auto share_of = [&](const LinkSchedule::Period& period) {
      if (!period.is_up) return 0.0;
      return tells_rates ? static_cast<double>(period.rate.bits_per_second) / full : 1;
    };
    double known = 1;
    const auto& periods = schedule->periods();
    for (auto first = periods.begin(), last = first; first != periods.end(); first = last) {
      const double share = share_of(*first);
      while (last != periods.end() && share_of(*last) == share) ++last;
      const Time at = first->from == 0_ps ? 0_ps : first->from + delay;
      if (share == known || (last != periods.end() && last->from <= at)) continue;
      news.push_back({at, cable, known = share});
    }
  }
  std::ranges::stable_sort(news, {}, &News::at);
  return news;
}

/// Calls visit(from, until, the cables that are down, a hash of them) for each stretch of time.
template <class Visit>
void for_each_state(const Scenario& scenario, const std::vector<News>& news, Visit visit) {
  DownCables down(scenario.graph.cables.size());
  std::uint64_t hash = 0;
  for (auto next = news.begin(); next != news.end();) {
    const Time from = next->at;
    for (; next != news.end() && next->at == from; ++next) {
      down[next->cable] = next->share == 0;
      hash ^= (Seed{} / next->cable).value;
    }
    visit(from, next != news.end() ? next->at : kNever, down, hash);
  }
}

class Planner {
 public:
  Planner(Resolver& resolver, const Scale& scale)
      : resolver_(resolver),
        scenario_(resolver.scenario),
        settings_(resolver.settings.faults),
        plan_(resolver.scenario.faults),
        spread_(topology::RouteCosts(scenario_.graph, scenario_.routes,
                                     [this](const topology::Cable& cable, const topology::End&) {
                                       return scenario_.latency_of(cable) + settings_.hop_time;
                                     })
                    .longest()),
        pause_(2 * scale.longest_hop) {}

  void plan() {
    plan_.news = news_after(scenario_, settings_.reaction(), settings_.weighted);
    lose_trees();
    std::erase_if(plan_.news, [this](const News& news) {
      return !joins_switches(scenario_.graph.cables[news.cable]);
    });
    plan_reroutes();
    find_outages();
    for (Fault& fault : plan_.listed) time(fault);
  }

 private:
  struct Damage {
    bool needs_manager = false;
    topology::CutOff cut_off;
  };

  const Damage& damage_of(const DownCables& down, std::uint64_t hash) {
    const auto [entry, is_new] = damage_.try_emplace(hash);
    if (!is_new) return entry->second;
    const auto switches = static_cast<double>(scenario_.graph.switches.size());
    steps_ += switches * switches + 20.0 * static_cast<double>(down.size());
    if (steps_ > kMaxSteps) {
      resolver_.fail(scenario::kFaultsKey,
                     fmt::format("they leave this fabric in more than {}, which is "
                                 "the limit for one of its size",
                                 count_of(damage_.size() - 1, "different state")));
    }
    return entry->second = {
               !routes_suffice(scenario_.graph, scenario_.routes, scenario_.routes, down),
               find_cut_off(scenario_.graph, down)};
  }

  // Where leaving out dead ports does not do, the manager works out new routes.
  void plan_reroutes() {
    const bool is_lossless =
        scenario_.is_lossless() || scenario_.lossless_lanes() != 0 || scenario_.traits.has_voqs;
    const auto rule = is_lossless ? topology::RouteRule::UpDown : topology::RouteRule::Shortest;
    std::shared_ptr<const topology::Routes> healthy;
    std::shared_ptr<const topology::Routes> current;  // null while they are the healthy ones
    std::map<std::uint64_t, std::shared_ptr<const topology::Routes>> made;
    const auto visit = [&](Time from, Time, const DownCables& down, std::uint64_t hash) {
      if (!damage_of(down, hash).needs_manager) {
        if (!std::exchange(current, nullptr)) return;
      } else if (current && routes_suffice(scenario_.graph, scenario_.routes, *current, down)) {
        return;
      } else {
        if (!made.contains(hash) && made.size() == kMaxNewTables) {
          resolver_.fail(scenario::kFaultsKey,
                         fmt::format("they need more than the limit of {} sets of new "
                                     "routes",
                                     kMaxNewTables));
        }
        auto& routes = made[hash];
        const bool is_linear = !scenario_.routes.switches.front().port_of_address.empty();
        if (!routes)
          routes = std::make_shared<topology::Routes>(
              compute_routes(scenario_.graph, is_linear, rule, down));
        current = routes;
      }
      if (!current && !healthy) healthy = std::make_shared<topology::Routes>(scenario_.routes);
      if (from > 0_ps) {
        // A reroute that is still pending gives way to this one.
        if (!plan_.reroutes.empty() && plan_.reroutes.back().at >= from) plan_.reroutes.pop_back();
        plan_.reroutes.push_back({from, nullptr});
        stop(from, from + pause_ + spread_);
      }
      plan_.reroutes.push_back({from > 0_ps ? from + pause_ : from, current ? current : healthy});
      if (current && rerouted_from_ == kNever) rerouted_from_ = from;
    };
    for_each_state(scenario_, news_after(scenario_, manager_time(), false), visit);
  }

  void find_outages() {
    const Time reaction = settings_.reaction();
    for (const auto& [cable, schedule] : plan_.schedules) {
      const bool is_routed_around = joins_switches(scenario_.graph.cables[cable]);
      for (const LinkSchedule::Period& period : schedule->periods()) {
        const Time until = schedule->next_change(period.from);
        if (period.loss >= 0.1) stop(period.from, until);
        if (period.is_up || !is_routed_around || period.from == 0_ps) continue;
        // New routes may have no way to spare.
        const Time acts = period.from >= rerouted_from_ ? manager_time() + pause_ : reaction;
        stop(period.from, std::min(later(until, reaction), period.from + acts) + spread_);
      }
    }
    const auto visit = [&](Time from, Time until, const DownCables& down, std::uint64_t hash) {
      const Damage& damage = damage_of(down, hash);
      const Time over = later(until, reaction + spread_);
      if (damage.needs_manager && from > 0_ps)
        stop(from, std::min(over, from + manager_time() + pause_ + spread_));
      if (damage.cut_off.empty()) return;
      if (!damage.cut_off.hosts.empty() || !scenario_.settings.nic.multiplane) stop(from, over);
      note_partition({from, until, damage.cut_off});
    };
    for_each_state(scenario_, news_after(scenario_, 0_ps, false), visit);
    plan_.outages = outages_.iterative_size();
    for (const auto& outage : outages_)
      plan_.longest_outage = std::max(plan_.longest_outage, Time(boost::icl::length(outage)));
  }

  void note_partition(const FaultPlan::Partition& partition) {
    auto& known = plan_.partitions;
    if (!known.empty() && known.back().until == partition.from &&
        known.back().cut_off == partition.cut_off) {
      known.back().until = partition.until;
      return;
    }
    if (known.size() == kMaxPartitions) known.pop_back();
    known.push_back(partition);
  }

  // The trees of one group share a connection, and go together.
  void lose_trees() {
    std::map<std::uint32_t, Time> first_down;
    for (const News& news : plan_.news) {
      if (news.share == 0) first_down.try_emplace(news.cable, news.at);
    }
    std::map<std::uint32_t, std::pair<Time, std::uint32_t>> lost;  // by connection; with the cable
    for (const Tree& tree : scenario_.trees) {
      auto& first = lost.try_emplace(tree.connection, kNever, 0).first->second;
      for (const topology::TreeNode& node : tree.nodes) {
        for (const topology::TreeChild& child : node.children) {
          const auto found =
              first_down.find(scenario_.graph.switches[node.switch_index].ports[child.port].cable);
          if (found != first_down.end()) first = std::min(first, {found->second, found->first});
        }
      }
    }
    for (const Tree& tree : scenario_.trees) {
      const auto [noticed, cable] = lost.at(tree.connection);
      const Time told = noticed == 0_ps ? 0_ps : later(noticed, spread_);
      plan_.trees_lost.push_back(told);
      if (told == kNever || told == 0_ps) continue;
      const Time broken = noticed - settings_.reaction();
      stop(broken, told);
      for (Fault& fault : plan_.listed) {
        if (fault.at == broken && std::ranges::binary_search(fault.cables, cable))
          fault.harms_until = std::max(fault.harms_until, told);
      }
    }
  }

  void time(Fault& fault) const {
    const auto is_answer = [&](const FaultPlan::Reroute& reroute) {
      return reroute.at == fault.at + manager_time();
    };
    const bool by_manager = std::ranges::any_of(plan_.reroutes, is_answer);
    const Time acts = by_manager ? manager_time() + pause_ : settings_.reaction();
    fault.rerouted_by = fault.at == 0_ps ? 0_ps : fault.at + acts + spread_;
    const Time last = std::max(fault.at, fault.harms_until - 1_ps);
    const auto outage = outages_.find(last.count());
    fault.settled_by =
        std::max(fault.harms_until, outage != outages_.end() ? Time(outage->upper()) : fault.at);
  }

  Time manager_time() const { return std::max(settings_.reroute_time, settings_.reaction()); }

  /// Nothing outlasts an outage that never ends.
  void stop(Time from, Time until) {
    if (until != kNever)
      outages_ += boost::icl::interval<std::int64_t>::right_open(from.count(), until.count());
  }

  Resolver& resolver_;
  const Scenario& scenario_;
  const scenario::FaultSettings& settings_;
  FaultPlan& plan_;
  Time spread_;  // of news, along the longest route
  Time pause_;   // in which all that was routed by old tables reaches a switch
  Time rerouted_from_ = kNever;
  std::map<std::uint64_t, Damage> damage_;
  double steps_ = 0;
  boost::icl::interval_set<std::int64_t> outages_;
};

}  // namespace

void plan_recovery(Resolver& resolver, const Scale& scale) {
  Scenario& scenario = resolver.scenario;
  if (scenario.faults.listed.empty()) return;
  scenario::FaultSettings& settings = resolver.settings.faults;
  const Traits& traits = scenario.traits;
  resolver.derive("recovery.reroute_time", settings.reroute_time,
                  scenario.format().has_subnet_manager ? 5000_ms : 1000_ms);
  resolver.derive("recovery.weighted", settings.weighted,
                  !traits.routing.keeps_order || traits.routing.reads_quality || traits.nic.sprays);
  if (settings.kind == scenario::RecoveryKind::Reroute)
    resolver.exclude({"recovery.detection_time"}, "recovery.kind", "without self-healing");
  if (scenario.graph.switches.empty())
    resolver.set_aside("recovery.", "the topology has no switch");
  Planner(resolver, scale).plan();
  if (settings.kind == scenario::RecoveryKind::Reroute || scenario.faults.reroutes.empty()) return;
  scenario.notes.push_back(
      "the faults leave some leaves none of their usual routes, which self-healing cannot mend; "
      "new ones come after recovery.reroute_time, or at once for faults at time 0");
}

}  // namespace weft::plan
