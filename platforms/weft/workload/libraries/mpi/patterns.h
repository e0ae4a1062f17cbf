#pragma once

#include "weft/workload/collectives/plan.h"

/// The algorithms that only MPI has.
namespace weft::libraries::mpi {

/// Ranks exchange the whole vector at distances 1, 2, 4 and so on. A rank sums into the buffer that
/// it has just sent, so it must wait for its sends.
extern const workload::Pattern kDoublingPattern;

/// A reduce up a binomial tree, a broadcast down it, or one after the other.
extern const workload::Pattern kBinomialPattern;

}  // namespace weft::libraries::mpi
