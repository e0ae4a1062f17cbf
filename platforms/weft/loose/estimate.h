#pragma once

#include "weft/loose/hosts.h"

/// Runs of one thing by itself.
namespace weft::loose {

/// The time of a scenario's only collective. A long call is extrapolated from a few of its loops.
Time estimate(plan::Scenario& scenario);

/// What a call does, by rank, where nothing inside the fabric holds it back.
struct CallProfile {
  struct Rank {
    std::uint64_t fabric_bytes_sent = 0;
    std::uint64_t scale_up_bytes_sent = 0;
    Hosts::Received received;
  };

  Time time{0};  ///< from its launch
  std::map<Hosts::Traffic::Edge, std::uint64_t> writes;
  std::map<Hosts::Traffic::TreeUse, std::uint64_t> aggregates;
  std::vector<Rank> ranks;
  Totals totals;
};

/// `alone` is a copy of the collective's scenario, whose workload this replaces.
CallProfile profile_of(const workload::Collective& coll, plan::Scenario& alone);

/// When the last of a scenario's flows finishes.
Time finish_of_bursts(plan::Scenario& scenario);

/// The aggregation trees of all its offloads.
std::vector<std::uint32_t> trees_of(const workload::Collective& coll);

}  // namespace weft::loose
