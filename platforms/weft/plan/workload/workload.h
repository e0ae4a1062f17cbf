#pragma once

#include "weft/plan/resolver.h"

namespace weft::plan {

/// The flows, collectives and jobs, with their hosts and trees.
void resolve_workload(Resolver& resolver);

/// Gives each collective its library, and settles the keys of libraries and GPUs.
void resolve_libraries(Resolver& resolver);

/// Throws ConfigError if the collective spans servers, and no rank in one of them has a NIC.
void require_nic_in_each_server(const Scenario& scenario, const workload::Collective& coll);

/// Decides how each of the workload's collectives runs: its algorithm, trees, layout and channels.
/// If the requested algorithm cannot run, it warns and falls back.
void resolve_algorithms(Resolver& resolver);

/// Gives a collective with no library its channels, by default or as many as asked for.
void arrange(workload::Collective& coll, std::optional<std::uint32_t> channels);

/// What stands in for a collective once one of its trees is lost.
workload::Collective fallback_for(const Resolver& resolver, const workload::Collective& coll);

/// The collectives' chunks, and how many of those are in flight.
void size_workload(Resolver& resolver);

}  // namespace weft::plan
