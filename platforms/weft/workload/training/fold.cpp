// The ranks of a server that have met in one call stay in step for the rest of the pass. So their
// later calls need only take their time.

#include <map>
#include <set>

#include "weft/workload/training/trainer.h"

namespace weft::workload {
namespace {

using Kind = Instruction::Kind;

/// A call that takes the same time in every group of a stage.
struct Steady {
  Time duration{0};
  double interference = 0;
  std::uint64_t bytes = 0;
  std::uint64_t folded = 0;  // in a step
};

Script fold_script(const Script& script, std::uint64_t times, const Stage& stage,
                   std::vector<std::optional<Steady>>& steady) {
  Script folded;
  std::set<Group> in_step;
  Time computing{0};
  std::map<Axis, Instruction> idle;
  const auto flush = [&] {
    if (computing > 0_ps) folded.push_back({.time = std::exchange(computing, 0_ps)});
    for (const auto& [axis, instruction] : std::exchange(idle, {})) folded.push_back(instruction);
  };
  for (const Instruction& instruction : script) {
    const bool has_call = instruction.call != Instruction::kNoCall;
    if (instruction.kind == Kind::Work && !has_call) {
      computing += instruction.time;
    } else if (instruction.kind == Kind::Work && steady[instruction.call] &&
               !in_step.insert(stage.calls[instruction.call].group).second) {
      Steady& call = steady[instruction.call].value();
      const Time slowed =
          instruction.time + scaled(std::min(instruction.time, call.duration), call.interference);
      const Axis axis = stage.calls[instruction.call].axis();
      Instruction& wait =
          idle.try_emplace(axis, Instruction{.kind = Kind::Idle, .axis = axis}).first->second;
      computing += slowed;
      wait.time += std::max(call.duration - slowed, 0_ps);
      wait.bytes += call.bytes;
      call.folded += times;
    } else {
      flush();
      folded.push_back(instruction);
    }
  }
  flush();
  return folded;
}

}  // namespace

Activity::Folded Trainer::fold(const Job& job, const std::vector<Collective>& collectives,
                               const TimeCall& time_of) const {
  if (job.noise.jitter > 0 || !job.noise.is_straggler.empty() || !expert_loads.empty()) return {};
  const auto trainer = std::make_shared<Trainer>(*this);
  Folded result{trainer};
  const std::uint32_t stage_ranks = plan.split.stage_ranks();
  for (std::size_t index = 0; index < stages.size(); ++index) {
    Stage& stage = trainer->stages[index];
    std::vector<std::optional<Steady>> steady(stage.calls.size());
    std::vector<std::vector<std::uint32_t>> made(stage.calls.size());
    bool streams_in_server = false;  // so that the second stream meets the calls
    for (std::size_t call = 0; call < stage.calls.size(); ++call) {
      for (const std::vector<Join>& own :
           std::span(joins).subspan(index * stage_ranks, stage_ranks)) {
        if (own[call].rank == 0) made[call].push_back(own[call].collective);
      }
      const auto shares_server = [&](std::uint32_t each) {
        return collectives[each].layout.groups() < collectives[each].ranks();
      };
      const Axis axis = stage.calls[call].axis();
      streams_in_server |= axis == Axis::Data && std::ranges::any_of(made[call], shares_server);
      if (axis == Axis::Data || axis == Axis::Pipeline) continue;
      const std::optional<TimedCall> first = time_of(made[call].front());
      if (!first || std::ranges::any_of(made[call],
                                        [&](std::uint32_t each) { return time_of(each) != first; }))
        continue;
      steady[call] = {first->duration,
                      interference(stage, collectives[made[call].front()], first->duration),
                      first->bytes};
    }
    Stage::for_each_script(stage, plan.micro_batches, [&](Script& script, std::uint64_t times) {
      const auto uses_stream = [](const Instruction& each) {
        return each.kind == Kind::Issue || each.kind == Kind::Await;
      };
      if (!streams_in_server || std::ranges::none_of(script, uses_stream))
        script = fold_script(script, times, stage, steady);
    });
    for (std::size_t call = 0; call < stage.calls.size(); ++call) {
      for (const std::uint32_t collective : made[call]) {
        if (const std::optional<Steady>& each = steady[call])
          result.calls.emplace_back(collective, each->folded * plan.steps);
      }
    }
  }
  return result;
}

}  // namespace weft::workload
