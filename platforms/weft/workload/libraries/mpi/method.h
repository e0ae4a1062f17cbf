#pragma once

#include "weft/workload/collectives/methods.h"
#include "weft/workload/libraries/mpi/system.h"

namespace weft::libraries::mpi {

/// Runs the writes of `steps` as MPI's sends, its receives as MPI's, and its sums on the ranks'
/// cores. `steps` is the same collective with no library, whose hosts are its ranks.
std::shared_ptr<const workload::Method> make_method(Communicator comm, workload::Collective steps);

}  // namespace weft::libraries::mpi
