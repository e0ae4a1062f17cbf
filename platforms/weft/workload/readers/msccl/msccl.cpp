#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/formats.h"
#include "weft/workload/readers/msccl/msccl_plan.h"

namespace weft::readers {
namespace {

struct Counts {
  std::uint64_t blocks = 0;
  std::uint64_t steps = 0;
  std::uint64_t messages = 0;
  std::uint32_t channels = 1;
  std::vector<std::uint32_t> never_send;
  std::vector<std::uint32_t> never_receive;
};

Counts count(const MscclPlan& plan) {
  Counts counts;
  for (std::uint32_t rank = 0; rank < plan.ranks(); ++rank) {
    const std::uint64_t messages_before = counts.messages;
    bool receives = false;
    for (const MscclPlan::Block& block : plan.gpus[rank]) {
      ++counts.blocks;
      counts.steps += block.steps.size();
      counts.channels = std::max(counts.channels, block.channel + 1);
      for (const MscclPlan::Step& step : block.steps) {
        if (step.action.sends) ++counts.messages;
        receives |= step.action.receives;
      }
    }
    if (counts.messages == messages_before) counts.never_send.push_back(rank);
    if (!receives) counts.never_receive.push_back(rank);
  }
  return counts;
}

std::string choose_root(MscclPlan& plan, const Counts& counts) {
  const bool reduces = plan.kind->reduces;
  const std::vector<std::uint32_t>& candidates = reduces ? counts.never_send : counts.never_receive;
  if (candidates.size() != 1) {
    plan.root = 0;
    return "the root is taken to be GPU 0; a root attribute on 'algo' names another";
  }
  plan.root = candidates[0];
  return fmt::format("the root is GPU {}, the one that never {}", candidates[0],
                     reduces ? "sends" : "receives");
}

}  // namespace

Reading read_msccl(const TextFile& file, const Options& options) {
  MscclPlan plan = parse_msccl(file);
  checked_ranks(plan.ranks(), options, file.at(0));
  Reading result{.format = "MSCCL algorithm", .warnings = link_msccl(plan, file)};
  const Counts counts = count(plan);
  if (plan.kind->has_root() && !plan.root) result.notes.push_back(choose_root(plan, counts));
  if (plan.protocol == MscclPlan::Protocol::LL) {
    result.notes.emplace_back("the LL protocol sends 8 bytes for each 4 of data");
  } else if (plan.protocol == MscclPlan::Protocol::LL128) {
    result.notes.emplace_back("the LL128 protocol sends 128 bytes for each 120 of data");
  }
  result.summary =
      fmt::format("{} on {}, {}, in {}: {}, {}, {}", plan.kind->name, count_of(plan.ranks(), "GPU"),
                  plan.is_in_place ? "in place" : "out of place", count_of(plan.chunks, "chunk"),
                  count_of(counts.blocks, "thread block"), count_of(counts.steps, "step"),
                  count_of(counts.messages, "message"));
  workload::CustomAlgorithm algorithm{.name = plan.name,
                                      .kind = plan.kind,
                                      .ranks = plan.ranks(),
                                      .root = plan.root,
                                      .chunks = plan.chunks,
                                      .streams = counts.channels,
                                      .min_bytes = plan.min_bytes,
                                      .max_bytes = plan.max_bytes};
  algorithm.method = make_msccl_method(std::move(plan));
  result.content = std::move(algorithm);
  return result;
}

}  // namespace weft::readers
