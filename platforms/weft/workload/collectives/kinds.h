#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

/// The table of collectives, and that of the algorithms which run them. Keys, results, checks and
/// `weft bench` all follow from these rows.
namespace weft::workload {

class Method;
struct Pattern;

extern const Pattern kRingPattern;
extern const Pattern kChainPattern;
extern const Pattern kTreePattern;
extern const Pattern kHalvingPattern;
extern const Pattern kHierarchicalPattern;

const Method& sliced_method();
const Method& sharp_method();
const Method& pairwise_method();

struct Algorithm {
  std::string_view name;
  const Pattern* pattern = nullptr;         ///< if it pipelines the vector in slices
  const Pattern* rooted_pattern = pattern;  ///< the same, for a collective that has a root
  const Method& (*method)() = sliced_method;
  bool is_in_network = false;        ///< it needs trees from the aggregation manager
  bool is_hierarchical = false;      ///< it needs equal groups of ranks, by server or else by leaf
  bool has_channel_per_gpu = false;  ///< by default, so that it uses every NIC of a server
  bool is_double_tree = false;       ///< each of workload.channels is two complementary trees
  bool needs_nccl = false;
  bool needs_mpi = false;
};

inline constexpr Algorithm kAlgorithms[] = {
    {.name = "auto"},  // the library's choice, or without one the collective's default
    {.name = "ring",
     .pattern = &kRingPattern,
     .rooted_pattern = &kChainPattern,
     .has_channel_per_gpu = true},
    {.name = "sharp", .method = sharp_method, .is_in_network = true},
    {.name = "tree", .pattern = &kTreePattern, .has_channel_per_gpu = true, .is_double_tree = true},
    {.name = "halving-doubling", .pattern = &kHalvingPattern},
    {.name = "hierarchical", .pattern = &kHierarchicalPattern, .is_hierarchical = true},
    {.name = "pairwise", .method = pairwise_method},
    {.name = "nvls", .needs_nccl = true},
    {.name = "nvls-tree", .needs_nccl = true},
    {.name = "collnet-chain", .needs_nccl = true},
    {.name = "collnet-direct", .needs_nccl = true},
    {.name = "pat", .needs_nccl = true},
    {.name = "recursive-doubling", .needs_mpi = true},
};

/// Null if no row has the name.
template <class Row, std::size_t kRows>
constexpr const Row* find_row(const Row (&table)[kRows], std::string_view name) {
  const Row* const row = std::ranges::find(table, name, &Row::name);
  return row == std::end(table) ? nullptr : row;
}

/// What the ranks hold before a collective, or after it.
enum class Data : std::uint8_t {
  None,
  Vector,        ///< each rank has a whole vector
  RootVector,    ///< only the root has one
  OwnPart,       ///< rank k has part k of the vector
  PartFromEach,  ///< each rank has the part that every rank had for it
  FromPrevious,  ///< each rank has the vector of the rank before it
};

// The ratios of bus bandwidth to algorithm bandwidth that nccl-tests defines.
constexpr double whole_vector(double /*ranks*/) { return 1; }
constexpr double others_parts(double ranks) { return (ranks - 1) / ranks; }
constexpr double others_parts_twice(double ranks) { return 2 * others_parts(ranks); }

struct CollectiveKind {
  std::string_view name;  ///< as nccl-tests names its program, without underscores
  Data input;
  Data output;
  bool reduces = false;
  double (*bus_factor)(double ranks) = whole_vector;
  /// The algorithms that can run it without a library. The first is the default, and the fallback.
  std::array<std::string_view, std::size(kAlgorithms)> algorithms;
  bool nccl_prints_op = reduces;
  bool nccl_checks_in_place = true;

  bool has_data() const { return output != Data::None; }
  bool has_root() const { return input == Data::RootVector || output == Data::RootVector; }
  bool reduces_to_all() const { return reduces && output == Data::Vector; }

  /// Whether its size counts an equal part for each rank.
  bool has_equal_parts() const {
    return input == Data::OwnPart || output == Data::OwnPart || output == Data::PartFromEach;
  }

  const Algorithm* default_algorithm() const { return find_row(kAlgorithms, algorithms[0]); }
  bool runs_by(const Algorithm* algorithm) const {
    return std::ranges::count(algorithms, algorithm->name) > 0;
  }
};

inline constexpr CollectiveKind kCollectives[] = {
    {.name = "allreduce",
     .input = Data::Vector,
     .output = Data::Vector,
     .reduces = true,
     .bus_factor = others_parts_twice,
     .algorithms = {"ring", "sharp", "tree", "halving-doubling", "hierarchical"}},
    {.name = "reduce",
     .input = Data::Vector,
     .output = Data::RootVector,
     .reduces = true,
     .algorithms = {"ring", "sharp", "tree"}},
    {.name = "broadcast",
     .input = Data::RootVector,
     .output = Data::Vector,
     .algorithms = {"ring", "sharp", "tree"}},
    {.name = "reducescatter",
     .input = Data::Vector,
     .output = Data::OwnPart,
     .reduces = true,
     .bus_factor = others_parts,
     .algorithms = {"ring", "sharp", "halving-doubling", "hierarchical"}},
    {.name = "barrier",
     .input = Data::None,
     .output = Data::None,
     .algorithms = {"ring", "sharp", "tree", "halving-doubling"}},
    {.name = "allgather",
     .input = Data::OwnPart,
     .output = Data::Vector,
     .bus_factor = others_parts,
     .algorithms = {"ring", "halving-doubling", "hierarchical"}},
    {.name = "alltoall",
     .input = Data::Vector,
     .output = Data::PartFromEach,
     .bus_factor = others_parts,
     .algorithms = {"pairwise"},
     .nccl_checks_in_place = false},
    {.name = "sendrecv",
     .input = Data::Vector,
     .output = Data::FromPrevious,
     .algorithms = {"pairwise"},
     .nccl_prints_op = true,
     .nccl_checks_in_place = false},
};

// The rows that generated jobs and other tools' formats refer to. A new row needs no constant.
inline constexpr const CollectiveKind* kAllReduce = find_row(kCollectives, "allreduce");
inline constexpr const CollectiveKind* kReduce = find_row(kCollectives, "reduce");
inline constexpr const CollectiveKind* kBroadcast = find_row(kCollectives, "broadcast");
inline constexpr const CollectiveKind* kReduceScatter = find_row(kCollectives, "reducescatter");
inline constexpr const CollectiveKind* kBarrier = find_row(kCollectives, "barrier");
inline constexpr const CollectiveKind* kAllGather = find_row(kCollectives, "allgather");
inline constexpr const CollectiveKind* kAllToAll = find_row(kCollectives, "alltoall");
inline constexpr const Algorithm* kAuto = find_row(kAlgorithms, "auto");
inline constexpr const Algorithm* kSharp = find_row(kAlgorithms, "sharp");
inline constexpr const Algorithm* kTree = find_row(kAlgorithms, "tree");
inline constexpr const Algorithm* kRing = find_row(kAlgorithms, "ring");
inline constexpr const Algorithm* kHalvingDoubling = find_row(kAlgorithms, "halving-doubling");

}  // namespace weft::workload
