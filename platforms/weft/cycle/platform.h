#pragma once

#include <deque>
#include "weft/axis/rtl_link.h"
#include "weft/cycle/engines.h"
#include "weft/cycle/host.h"
#include "weft/cycle/process_boundary.h"
#include "weft/cycle/trackers.h"
#include "weft/link/link_checker.h"
#include "weft/link/link_tap.h"
#include "weft/runtime/tables.h"
#include "weft/switch/switch.h"
#include "weft/traffic/traffic_generator.h"

namespace weft::cycle {

/// The chips of a scenario that fall to this process, built and bound.
class Platform final : public sc_core::sc_module {
 public:
  Platform(const sc_core::sc_module_name& name, const plan::Scenario& scenario,
           const runtime::RunOptions& options = {});
  ~Platform() override;

  LinkPort& port(const topology::End& end) {
    if (end.kind == topology::NodeKind::Switch) return switches[end.node]->port(end.port);
    return hosts[end.node] ? hosts[end.node]->port(end.port) : generators[end.node]->port(end.port);
  }

  bool is_here(const topology::End& end) const { return split.process_of(end) == team.process(); }

  /// When and why RTL in this process first failed, if any has.
  std::optional<std::pair<Time, std::string>> failure() const;

  template <class Visit>
  void for_each_domain(Visit visit) {
    for (Host* const host : own_hosts) visit(*host);
    for (TrafficGenerator* const generator : own_generators) visit(*generator);
    for (Switch* const chip : own_switches) visit(*chip);
    for (const auto& chip : scale_up_switches) visit(*chip);
  }

  /// Cable by cable, `a` and then `b`, which is how `index` counts all the fabric's ports.
  template <class Visit>
  void for_each_port(Visit visit) {
    std::size_t index = 0;
    for (const topology::Cable& cable : run.scenario.graph.cables) {
      for (const topology::End& end : {cable.a, cable.b}) {
        if (is_here(end)) visit(index, end, port(end));
        ++index;
      }
    }
  }

  mpi::Team& team;
  const Partition split;
  runtime::RunState run;
  const runtime::Tables tables;
  Engines engines;
  Trackers trackers{run};
  std::unique_ptr<ProcessBoundary> boundary;  ///< if there are other processes

  // By index, with null for another process's.
  std::vector<std::unique_ptr<Host>> hosts;
  std::vector<std::unique_ptr<Switch>> switches;
  std::vector<Host*> own_hosts;
  std::vector<Switch*> own_switches;
  std::vector<std::unique_ptr<Switch>> scale_up_switches;  ///< of this process's servers

  // In place of the hosts, under synthetic traffic.
  TrafficTally traffic;
  std::vector<std::unique_ptr<TrafficGenerator>> generators;
  std::vector<TrafficGenerator*> own_generators;

  std::deque<RtlLink> rtl_links;  ///< as Scenario::rtl_senders, and all in the root process

 private:
  void build_hosts();
  void build_generators(const plan::SyntheticPlan& plan);
  void build_switches();
  void build_scale_up_switches();
  void lay_cable(const topology::Cable& cable, const runtime::RunOptions& options);

  std::deque<LinkChecker> checkers_;
  std::deque<LinkTap> taps_;
};

/// The scenario's aggregation trees as each switch is told of them, by switch.
std::vector<std::vector<AggregationGroup>> groups_by_switch(const runtime::RunState& run,
                                                            Engines& engines);

RtlLinkConfig rtl_link_config(const plan::Scenario& scenario, const topology::End& sender,
                              const runtime::RunOptions& options);

/// Gives the switches what they will learn of the faults, and has them route around those that hold
/// from the start.
void prepare_for_faults(Platform& platform);

}  // namespace weft::cycle
