#pragma once

#include <string>
#include <vector>

#include "weft/workload/collectives/collective.h"

namespace weft::workload {

/// One thing that a rank does in a trace.
struct Step {
  enum class Kind : std::uint8_t { Compute, Send, Receive, Collective };

  static constexpr std::uint32_t kAny = ~0U;  ///< a receive's peer or tag
  static constexpr std::uint32_t kNoResource = ~0U;

  Kind kind = Kind::Compute;
  const CollectiveKind* collective = kAllReduce;
  bool is_on_host = false;  ///< compute that does not keep the GPU busy
  Time duration{0};
  std::uint64_t bytes = 0;  ///< of a collective, as nccl-tests counts them
  std::uint32_t peer = 0;   ///< relative to this rank, modulo the number of ranks
  std::uint32_t tag = 0;
  std::uint32_t family = 0;  ///< the family that holds a collective's group
  std::uint32_t root = 0;    ///< a place in that group

  /// A rank runs one step at a time on each resource, and picks the earliest one that is ready.
  std::uint32_t resource = kNoResource;
  std::vector<std::uint32_t> after;        ///< earlier steps that must have finished
  std::vector<std::uint32_t> after_start;  ///< earlier steps that must have started
  std::uint32_t line = 0;                  ///< or record, in its file

  /// An all-to-all's or a compute step's part in a mixture of experts.
  enum class Skew : std::uint8_t { None, ToExperts, FromExperts, AtExpert } skew = Skew::None;
};

/// Disjoint communicators, such as all the tensor-parallel groups of a job.
using Family = std::vector<std::vector<std::uint32_t>>;

/// What each rank of a job does in one iteration. Ranks that do the same share a script.
///
/// A rank runs a family's collectives one at a time and in the script's order, which must be the
/// same for all of a group. Messages match as in MPI: by peer and tag, oldest first.
struct Trace {
  struct Script {
    std::vector<Step> steps;
    std::string source;  ///< its file
  };

  std::vector<Script> scripts;
  std::vector<std::uint32_t> script_of_rank;
  std::vector<Family> families;

  std::uint32_t ranks() const { return static_cast<std::uint32_t>(script_of_rank.size()); }
};

}  // namespace weft::workload
