#pragma once

#include "weft/plan/workload/job_fields.h"

namespace weft::plan {

/// The place of each of a collective's keys.
using Places = std::function<Location(std::string_view field)>;

/// The collective that `settings` give for these hosts, with its size rounded down as nccl-tests
/// does: to whole elements, and to `parts` equal parts or as many as its kind needs.
workload::Collective checked_collective(Resolver& resolver,
                                        const scenario::CollectiveSettings& settings,
                                        std::vector<std::uint32_t> hosts, const Places& place,
                                        std::uint32_t parts = 0);

/// Returns its index.
std::uint32_t add_collective(Resolver& resolver, workload::Collective coll, const Location& place);

/// Uses and requires the fields that this kind of collective has.
void use_collective_fields(JobFields& fields);

void read_single_collective(JobFields& fields);
void read_collective_list(Resolver& resolver);

}  // namespace weft::plan
