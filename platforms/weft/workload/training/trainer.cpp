#include "weft/workload/training/trainer.h"

#include <map>

#include "weft/workload/collectives/methods.h"
#include "weft/workload/jobs/bound_trace.h"

namespace weft::workload {
namespace {

std::vector<std::uint64_t> calls_in_step(const Stage& stage, std::uint32_t micro_batches) {
  std::vector<std::uint64_t> counts(stage.calls.size());
  Stage::for_each_script(stage, micro_batches, [&](const Script& script, std::uint64_t times) {
    for (const Instruction& instruction : script) {
      if (instruction.call != Instruction::kNoCall) counts[instruction.call] += times;
    }
  });
  return counts;
}

}  // namespace

Trainer::Trainer(const Training& training, const MakeCollective& make) : plan(training) {
  const Parallelism& split = plan.split;
  const std::uint32_t stage_ranks = split.stage_ranks();
  joins.resize(std::size_t{stage_ranks} * split.pipeline);
  if (plan.skew > 1) expert_loads = skewed_weights(split.expert, plan.skew);
  std::map<Group, Family> families;
  for (std::uint32_t index = 0; index < split.pipeline; ++index) {
    const Stage& stage = stages.emplace_back(write_stage(plan, index));
    const std::vector<std::uint64_t> counts = calls_in_step(stage, plan.micro_batches);
    for (std::size_t call = 0; call < stage.calls.size(); ++call) {
      const StageCall& shape = stage.calls[call];
      if (!families.contains(shape.group)) families[shape.group] = family_of(shape.group, split);
      for (const std::vector<std::uint32_t>& ranks : families[shape.group]) {
        // A pipeline's one call is the last of every stage, so the last stage makes it for all.
        if (ranks.back() / stage_ranks != index) continue;
        const std::uint32_t collective =
            make({shape.kind, shape.bytes, ranks, 0, counts[call] * plan.steps,
                  shape.routing ? expert_loads : std::vector<double>(), shape.from_experts,
                  static_cast<std::uint32_t>(shape.group), shape.type, shape.routing});
        for (std::uint32_t place = 0; place < ranks.size(); ++place)
          joins[ranks[place]].push_back({collective, place});
      }
    }
  }
}

void Trainer::for_each_pair(const VisitTraffic& visit) const {
  const Parallelism& split = plan.split;
  const double each =
      static_cast<double>(message_bytes()) * plan.micro_batches * static_cast<double>(plan.steps);
  for (std::uint32_t rank = 0; split.pipeline > 1 && rank < joins.size(); ++rank) {
    const std::uint32_t chunks =
        split.virtual_stages - (rank / split.stage_ranks() + 1 == split.pipeline ? 1 : 0);
    if (chunks == 0) continue;
    visit(rank, neighbour(rank, true), each * chunks);
    visit(neighbour(rank, true), rank, each * chunks);
  }
}

double Trainer::own_seconds() const {
  double longest = 0;
  for (const Stage& stage : stages) {
    double seconds = 0;
    Stage::for_each_script(stage, plan.micro_batches,
                           [&](const Script& script, std::uint64_t times) {
                             for (const Instruction& instruction : script)
                               seconds += to_seconds(instruction.time) * static_cast<double>(times);
                           });
    longest = std::max(longest, seconds);
  }
  return longest * plan.skew * static_cast<double>(plan.steps) *
         (1 + (plan.split.pipeline - 1.0) / plan.micro_batches);
}

double Trainer::interference(const Stage& stage, const Collective& coll, Time duration) const {
  const Kernels& kernels = plan.kernels;
  const std::uint32_t sms = coll.channels * (coll.algorithm == &kDeepEp      ? 2
                                             : coll.library == Library::Nccl ? 1
                                                                             : 0);
  if (kernels.flat || sms == 0 || duration == 0_ps) return 0;
  const double sent = static_cast<double>(coll.bytes) * coll.kind->bus_factor(coll.ranks());
  const double memory = 2 * sent / kernels.gpu.bytes_a_second() / to_seconds(duration);
  return std::min(1.0 * sms / kernels.gpu.sms + stage.memory_share * memory, 1.0);
}

std::shared_ptr<const Activity> make_training(const Training& training,
                                              const MakeCollective& make) {
  return std::make_shared<Trainer>(training, make);
}

}  // namespace weft::workload
