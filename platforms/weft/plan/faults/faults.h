#pragma once

#include "weft/plan/resolver.h"

namespace weft::plan {

/// Reads the list of faults into a schedule for each cable.
void resolve_faults(Resolver& resolver);

/// The same for server.faults.
void resolve_scale_up_faults(Resolver& resolver);

/// When switches and the manager hear of each fault, and the routes that follow.
void plan_recovery(Resolver& resolver, const Scale& scale);

}  // namespace weft::plan
