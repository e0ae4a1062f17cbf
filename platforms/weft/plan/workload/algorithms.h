#pragma once

#include "weft/plan/resolver.h"

namespace weft::plan {

/// Decides how each of the workload's collectives runs: its algorithm, trees, layout and channels.
/// If the requested algorithm cannot run, it warns and falls back.
void resolve_algorithms(Resolver& resolver);

/// What stands in for a collective once one of its trees is lost.
workload::Collective fallback_for(const Resolver& resolver, const workload::Collective& coll);

}  // namespace weft::plan
