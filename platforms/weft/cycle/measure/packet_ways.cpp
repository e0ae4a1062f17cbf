#include "weft/cycle/measure/measure.h"
#include "weft/mpi/share.h"

namespace weft::cycle {
namespace {

using Stage = results::Recording::Stage;

// The model spends all of a pipeline's latency before the queue. This puts each stage in its place.
void add_way(std::vector<Stage>& all, Stage step, const PacketWay& way, const Stages& stages,
             Time period) {
  const auto add = [&](std::string_view name, Time duration) {
    if (duration <= 0_ps) return;
    step.name = name;
    step.start = std::exchange(step.finish, step.finish + duration);
    all.push_back(step);
  };
  step.finish = way.first_byte;
  add("arriving, and waiting for its pipe",
      way.enqueued - way.first_byte - period * static_cast<std::int64_t>(stages.cycles()));
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    if (stage == kIngressStages) {
      add("waiting to cross", way.crossed - way.enqueued);
      add("waiting in its queue", way.left - way.crossed);
    }
    add(kStageNames[stage], period * stages[stage].cycles);
  }
}

}  // namespace

void follow_packets(Platform& platform) {
  constexpr std::size_t kMaxSwitches = 32;
  const std::size_t every =
      std::max<std::size_t>(ceil_div(platform.switches.size(), kMaxSwitches), 1);
  for (std::size_t index = 0; index < platform.switches.size(); index += every) {
    if (platform.switches[index]) platform.switches[index]->tracer().start();
  }
}

std::vector<Stage> gather_packet_ways(Platform& platform) {
  std::vector<Stage> own;
  for (std::uint32_t index = 0; index < platform.switches.size(); ++index) {
    if (!platform.switches[index]) continue;
    Switch& chip = *platform.switches[index];
    std::uint32_t packet = 0;
    for (const PacketWay& way : chip.tracer().ways()) {
      add_way(own, {index, packet++, {}, way.ingress, way.egress, way.bytes}, way,
              chip.config().timed_stages(), chip.config().clock.period());
    }
  }
  std::vector<Stage> all;
  for (std::vector<Stage>& part : mpi::gather(platform.team, std::move(own)))
    std::ranges::move(part, std::back_inserter(all));
  std::ranges::stable_sort(all, {}, &Stage::chip);
  return all;
}

}  // namespace weft::cycle
