#pragma once

#include "weft/workload/libraries/nccl/tuner.h"

namespace weft::libraries::nccl {

/// It serves every collective of this kind, size and root on such a communicator. Throws
/// ConfigError if the call is too large.
std::shared_ptr<const workload::Method> make_method(std::shared_ptr<const Communicator> comm,
                                                    const workload::Collective& coll,
                                                    const Choice& choice);

}  // namespace weft::libraries::nccl
