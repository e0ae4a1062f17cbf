#pragma once

#include "weft/plan/workload/job_fields.h"

namespace weft::plan {

/// Reads what synthetic traffic sends, and sets aside the hosts and NICs that it stands in for.
void resolve_synthetic(JobFields& fields);

/// Refuses its keys in a workload of another kind.
void exclude_synthetic_keys(Resolver& resolver, std::string_view decider);

/// Once there are routes: checks that they carry the traffic, and plans its measurement.
void size_synthetic(Resolver& resolver);

}  // namespace weft::plan
