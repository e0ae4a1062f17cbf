#pragma once

#include "weft/plan/resolver.h"

namespace weft::plan {

/// The flows, collectives and jobs, with their hosts and trees.
void resolve_workload(Resolver& resolver);

/// Their chunks, and how many of those are in flight.
void size_workload(Resolver& resolver, const Scale& scale);

}  // namespace weft::plan
