#pragma once

#include "weft/plan/resolver.h"

/// Shows Open MPI the cluster, and has it choose and lower each collective.
namespace weft::plan {

/// Settles the keys of MPI, once some collective runs under it.
void resolve_mpi_keys(Resolver& resolver);

/// Why the collective's algorithm cannot run under MPI, or nothing.
std::string mpi_obstacle(const Scenario& scenario, const workload::Collective& coll);

/// Needs the collective's layout and its trees, and throws ConfigError.
void lower_to_mpi(const Scenario& scenario, workload::Collective& coll);

/// The same steps, where no message has a handshake and no core or PCIe link takes any time.
workload::Collective without_mpi_costs(const Scenario& scenario, workload::Collective coll);

}  // namespace weft::plan
