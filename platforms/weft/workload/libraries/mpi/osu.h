#pragma once

#include "weft/workload/collectives/methods.h"
#include "weft/workload/libraries/mpi/config.h"

namespace weft::libraries::mpi {

inline bool is_point_to_point(Benchmark benchmark) { return benchmark >= Benchmark::Latency; }

/// One iteration of osu_latency, osu_bw or osu_bibw, between two ranks.
std::shared_ptr<const workload::Method> make_osu_iteration(const Config& config);

/// The messages by which the benchmark divides the time of an iteration.
std::uint32_t messages_timed(const Config& config);

}  // namespace weft::libraries::mpi
