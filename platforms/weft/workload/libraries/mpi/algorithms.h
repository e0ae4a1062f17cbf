#pragma once

#include "weft/workload/collectives/collective.h"
#include "weft/workload/libraries/mpi/config.h"

namespace weft::libraries::mpi {

/// How Open MPI runs a collective.
struct Choice {
  const workload::Algorithm* algorithm = nullptr;  ///< as results name it
  std::string_view variant;                        ///< as Open MPI does
  const workload::Algorithm* steps = nullptr;      ///< whose sends and receives it makes
  std::uint64_t largest_message = 0;
  std::uint64_t segment = 0;    ///< the most that a message holds of each part of the vector
  std::uint32_t in_flight = 1;  ///< segments, or the sends of an all-to-all
};

inline constexpr const workload::Algorithm* kRecursiveDoubling =
    find_row(workload::kAlgorithms, "recursive-doubling");

/// Whether Open MPI has what a user asks for.
bool has_algorithm(const workload::Algorithm& asked, const workload::CollectiveKind& kind);

/// The collective's algorithm is one that it has. With `auto`, the rules of `tuned` decide.
Choice choose(const workload::Collective& coll, Version version);

}  // namespace weft::libraries::mpi
