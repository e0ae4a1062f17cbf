#pragma once

#include <map>
#include <memory>

#include "weft/link/link_schedule.h"
#include "weft/scenario/keys/fault_settings.h"
#include "weft/topology/routing/survival.h"

namespace weft::plan {

/// One entry of the list.
struct Fault {
  Time at{0};
  scenario::FaultState state = scenario::FaultState::Down;
  std::string target;  ///< in words
  std::vector<std::uint32_t> cables;

  /// The fabric cannot have recovered before this: while a link flaps, is slow or corrupts, or
  /// until a broken tree has been given up. It may be kNever.
  Time harms_until{0};
  Time rerouted_by{0};  ///< every switch has acted on its first change
  Time settled_by{0};   ///< it costs no packet that is sent after this
};

/// What the faults do, and when each part of the platform learns of it.
struct FaultPlan {
  /// The switches at a cable's ends take it to have this share of its rate.
  struct News {
    Time at{0};
    std::uint32_t cable = 0;
    double share = 0;
  };
  /// The manager gives every switch a new table; with null, it first stops them.
  struct Reroute {
    Time at{0};
    std::shared_ptr<const topology::Routes> routes;
  };
  struct Partition {
    Time from{0};
    Time until = kNever;
    topology::CutOff cut_off;
  };

  std::vector<Fault> listed;
  std::map<std::uint32_t, std::shared_ptr<const LinkSchedule>> schedules;  ///< by cable
  bool loses_packets = false;

  /// Of scale-up links, by host and then link. They retry, so the rest of the fabric sees no fault.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::shared_ptr<const LinkSchedule>> scale_up;

  std::vector<News> news;  ///< in order of time, like the next two
  std::vector<Reroute> reroutes;
  std::vector<Partition> partitions;  ///< the first few, and the last
  std::vector<Time> trees_lost;

  /// Times in which a connection may get nothing through, and that end.
  std::size_t outages = 0;
  Time longest_outage{0};

  /// When hosts are told that one of the scenario's aggregation trees is broken; kNever if it
  /// lasts.
  Time tree_lost_at(std::uint32_t tree) const {
    return tree < trees_lost.size() ? trees_lost[tree] : kNever;
  }
};

}  // namespace weft::plan
