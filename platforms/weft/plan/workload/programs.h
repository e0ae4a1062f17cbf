#pragma once

#include "weft/plan/resolver.h"
#include "weft/plan/workload/aggregation_manager.h"

/// The part of a plan that is for the programs of `weft launch`.
namespace weft::plan {

void make_room_for_programs(Resolver& resolver, const Programs& programs);
void check_programs_can_run(Resolver& resolver);
void resolve_programs_alone(Resolver& resolver);

/// What the programs' groups want of the aggregation manager.
std::vector<workload::Collective> program_requests(const Scenario& scenario);

/// Throws InputError if a group can have no tree.
void offload_programs(Scenario& scenario, AggregationManager& manager);

}  // namespace weft::plan
