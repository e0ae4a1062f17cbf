#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weft/workload/collectives/kinds.h"
#include "weft/workload/collectives/oracle.h"

namespace weft::workload {

/// The trees that the aggregation manager gave a group.
struct Offload {
  std::vector<std::uint32_t> trees;  ///< one for each port of a host
  bool streams = false;
  std::uint32_t segment_bytes = 0;
  std::uint32_t operations = 0;        ///< segments that a host may have in a low-latency tree
  std::vector<ReductionOrder> orders;  ///< of each tree, with payload on

  std::string_view tree_kind() const { return streams ? "streaming" : "low-latency"; }
};

/// A sequence of ranks, divided into groups that share a server or a leaf.
struct Layout {
  std::vector<std::uint32_t> ranks;
  std::vector<std::uint32_t> starts{0};  ///< where each group starts, and where the last one ends

  std::uint32_t groups() const { return static_cast<std::uint32_t>(starts.size() - 1); }
  std::uint32_t length(std::uint32_t group) const { return starts[group + 1] - starts[group]; }
  std::uint32_t group_at(std::uint32_t position) const {
    return static_cast<std::uint32_t>(std::ranges::upper_bound(starts, position) - starts.begin() -
                                      1);
  }
  std::uint32_t shortest() const;
  bool is_even() const { return std::uint64_t{shortest()} * groups() == ranks.size(); }
  void end_group() { starts.push_back(static_cast<std::uint32_t>(ranks.size())); }
};

enum class Library : std::uint8_t { Nccl, Mpi, None };
inline constexpr std::string_view kLibraryNames[] = {"nccl", "mpi", "none"};

/// A collective with memory of its own. A job may call it many times.
struct Collective {
  const CollectiveKind* kind = kAllReduce;
  const Algorithm* algorithm = kRing;
  Reduction reduction;
  std::uint64_t bytes = 0;           ///< as nccl-tests counts it
  std::vector<std::uint32_t> hosts;  ///< by rank
  std::uint32_t root = 0;            ///< a rank
  std::uint32_t job = 0;
  std::uint32_t family = 0;  ///< of communicators; its ranks make their calls in the same order
  Time start{0};

  std::uint64_t calls = 1;   ///< an estimate for some jobs, and 0 if this is only a fallback
  bool is_listed = true;     ///< it is in the scenario's list, and no job's program calls it
  bool is_optional = false;  ///< its job may never call it

  /// In a skewed all-to-all, every rank sends shares[k] bytes to rank k. With `from_experts` the
  /// direction is reversed.
  std::vector<std::uint64_t> shares;
  bool from_experts = false;

  Layout layout;
  std::uint32_t channels = 1;
  std::vector<Layout> rank_order;        ///< for each channel, if it moves in slices
  std::shared_ptr<const Method> custom;  ///< a library's or a file's, in place of the algorithm's

  /// There is one offload for all ranks, or one for each rail if the servers reduce first.
  std::vector<Offload> offloads;
  std::optional<std::uint32_t> fallback;  ///< the collective that stands in once a tree is lost

  std::uint64_t address = 0;
  std::uint32_t first_tag = 0;  ///< its messages' tags follow on from here
  std::uint32_t first_stream = 0;
  std::uint64_t chunk_bytes = 512_KiB;
  std::uint32_t chunks_in_flight = 32;
  Time message_overhead{0};  ///< the software's time before each message that it sends

  Library library = Library::None;
  std::string_view variant;   ///< the library's own name for its algorithm
  std::string_view protocol;  ///< the library's
  Time enqueue_time{0};       ///< of a call on the CPU, which runs ahead of the GPU
  Time kernel_time{0};        ///< on the GPU, before the call's first step

  /// The calls of a benchmark, back to back. Only the first `calls` are simulated.
  std::uint32_t iterations = 1;

  /// OSU reports the mean of the first ranks' own times, divided by the messages of a call.
  std::uint32_t timed_ranks = 0;
  std::uint32_t messages = 1;

  std::uint32_t ranks() const { return static_cast<std::uint32_t>(hosts.size()); }

  /// Part `index` of the vector, when that is cut into `parts` that differ by at most one element.
  Extent part(std::uint32_t index, std::uint32_t parts) const;
  Extent part(std::uint32_t index) const { return part(index, ranks()); }
};

/// 0, 1 and so on, up to count - 1.
std::vector<std::uint32_t> first_numbers(std::size_t count);

/// "allreduce of 1 MiB (fp32 sum) on 8 ranks by ring".
std::string describe(const Collective& coll);

}  // namespace weft::workload
