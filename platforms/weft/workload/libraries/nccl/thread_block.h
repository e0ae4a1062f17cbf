#pragma once

#include "weft/workload/libraries/nccl/schedule.h"

/// What an SM takes over a step. A warp has a fixed amount in flight, so its rate does not depend
/// on the others, and each read and each write of a byte costs it time.
namespace weft::libraries::nccl {

/// For the fence and the barriers of one step.
Time synchronisation_time(const Schedule& schedule, const WarpGroup& group);

/// For all of a step's moves, or for `bytes` of its only one.
Time copy_time(const Schedule& schedule, const WarpGroup& group, const Step& step,
               std::uint64_t bytes);

}  // namespace weft::libraries::nccl
