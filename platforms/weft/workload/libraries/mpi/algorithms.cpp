#include "weft/workload/libraries/mpi/algorithms.h"

#include <bit>

#include "weft/workload/libraries/mpi/patterns.h"

namespace weft::libraries::mpi {
namespace {

using workload::Algorithm;
using workload::Collective;
using workload::kHalvingDoubling;
using workload::kRing;
using workload::kTree;

constexpr Algorithm kDoublingSteps{.name = "recursive-doubling", .pattern = &kDoublingPattern};
constexpr Algorithm kBinomialSteps{.name = "binomial", .pattern = &kBinomialPattern};

constexpr std::uint64_t kPipelineSegment = 128_KiB;
constexpr std::uint32_t kSegmentsInFlight = 4;
constexpr std::uint64_t kLinearBlock = 3000;

/// The first rule that a call is below applies, and past the last of its ranks, Rabenseifner's.
struct Rule {
  std::uint32_t ranks;
  std::uint64_t bytes;
  const Algorithm* algorithm;
};
constexpr Rule kAllReduceRules[] = {{16, 8_KiB, kRecursiveDoubling},
                                    {32, 64, kRing},
                                    {32, 4_KiB, kRecursiveDoubling},
                                    {64, 128, kRing},
                                    {128, 256_KiB, kRecursiveDoubling},
                                    {256, 128_KiB, kTree},
                                    {256, 256_KiB, kRecursiveDoubling},
                                    {512, 4_KiB, kTree},
                                    {~0U, 2_KiB, kTree},
                                    {~0U, 16_KiB, kRecursiveDoubling}};

const Algorithm* tuned_allreduce(const Collective& coll, Version version) {
  const Algorithm* picked = kHalvingDoubling;
  if (version == Version::Before41) {
    picked = coll.bytes < 10'000 ? kRecursiveDoubling : kRing;
  } else {
    const Rule* rule = std::ranges::upper_bound(kAllReduceRules, coll.ranks(), {}, &Rule::ranks);
    const std::uint32_t column = rule->ranks;
    while (rule != std::end(kAllReduceRules) && rule->ranks == column && coll.bytes >= rule->bytes)
      ++rule;
    if (rule != std::end(kAllReduceRules) && rule->ranks == column) picked = rule->algorithm;
  }
  const bool has_empty_parts = coll.bytes / size_of(coll.reduction.type) < coll.ranks();
  return picked == kRing && has_empty_parts ? kRecursiveDoubling : picked;
}

const Algorithm* tuned(const Collective& coll, Version version) {
  if (coll.kind == workload::kAllReduce) return tuned_allreduce(coll, version);
  if (coll.kind == workload::kBarrier) return kRecursiveDoubling;
  if (coll.kind == workload::kAllGather) return coll.bytes < 50'000 ? kHalvingDoubling : kRing;
  if (coll.kind == workload::kReduceScatter)
    return coll.bytes <= 256_KiB ? kHalvingDoubling : kRing;
  if (!coll.kind->has_root()) return coll.kind->default_algorithm();
  // A pipeline pays once it has a segment for each rank.
  return coll.ranks() > 2 && coll.bytes >= kPipelineSegment * coll.ranks() ? kRing : kTree;
}

std::uint64_t largest_block(const Collective& coll) {
  if (!coll.shares.empty()) return std::ranges::max(coll.shares);
  return coll.kind->has_equal_parts() ? coll.bytes / coll.ranks() : coll.bytes;
}

}  // namespace

bool has_algorithm(const Algorithm& asked, const workload::CollectiveKind& kind) {
  if (&asked == kRecursiveDoubling)
    return &kind == workload::kAllReduce || &kind == workload::kBarrier;
  // Ring is also what a user may say of an all-to-all.
  return &asked == workload::kAuto || &asked == kRing ||
         (kind.runs_by(&asked) && !asked.is_hierarchical);
}

Choice choose(const Collective& coll, Version version) {
  const bool is_open =
      coll.algorithm == workload::kAuto || (coll.algorithm == kRing && !coll.kind->runs_by(kRing));
  const Algorithm* const algorithm = is_open ? tuned(coll, version) : coll.algorithm;
  const std::uint64_t whole = std::max({coll.bytes, largest_block(coll), std::uint64_t{8}});
  Choice choice{algorithm, algorithm->name, algorithm, coll.bytes, whole};
  const auto pipeline = [&] {
    choice.segment = kPipelineSegment;
    choice.in_flight = kSegmentsInFlight;
  };
  if (algorithm == kRecursiveDoubling) {
    choice.steps = &kDoublingSteps;
  } else if (algorithm == kTree) {
    choice.steps = &kBinomialSteps;
    choice.variant = coll.kind == workload::kAllReduce ? "reduce-broadcast" : "binomial";
  } else if (algorithm == kHalvingDoubling) {
    choice.variant = coll.kind == workload::kAllGather       ? "recursive-doubling"
                     : coll.kind == workload::kReduceScatter ? "recursive-halving"
                                                             : "rabenseifner";
    if (std::has_single_bit(coll.ranks())) choice.largest_message = coll.part(0, 2).bytes;
  } else if (algorithm == kRing && coll.kind->has_root()) {
    choice.variant = "pipeline";
    choice.largest_message = std::min(coll.bytes, kPipelineSegment);
    pipeline();
  } else if (algorithm == kRing) {
    choice.largest_message = coll.part(0).bytes;
  } else if (!algorithm->is_in_network) {
    choice.largest_message = largest_block(coll);
    if (coll.kind == workload::kAllToAll && choice.largest_message < kLinearBlock) {
      choice.variant = "linear";
      choice.in_flight = coll.ranks();
    }
  } else if (coll.offloads.size() > 1) {
    pipeline();
  }
  return choice;
}

}  // namespace weft::libraries::mpi
