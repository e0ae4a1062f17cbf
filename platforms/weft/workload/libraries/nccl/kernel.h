#pragma once

#include "weft/workload/libraries/nccl/schedule.h"

namespace weft::libraries::nccl {

/// One rank's kernel and proxy thread, for one call. It ends with its last step, while its last
/// messages may still be on their way.
std::unique_ptr<workload::Program> make_kernel(const Schedule& schedule,
                                               const workload::Call& call);

}  // namespace weft::libraries::nccl
