#include "weft/switch/switch.h"

// What a switch tells of itself.
namespace weft {

SwitchCounters Switch::counters() const {
  SwitchCounters counters = parts_.counters;
  counters.buffer_watermark = mmu_.occupancy().watermark * parts_.config.cell;
  PipelineCounters stalls;
  for (const IngressPipe& pipe : ingress_.pipes()) pipe.add_to(stalls);
  counters.pipe_wait = stalls.ingress_stall + stalls.pipe_write_stall +
                       ingress_.bank_stall() / parts_.config.clock.period();
  return counters;
}

PipelineCounters Switch::pipeline_counters(Time time) const {
  const auto cycles = [period = parts_.config.clock.period()](Time duration) {
    return static_cast<std::uint64_t>(duration / period);
  };
  std::uint64_t received = 0;
  for (const IngressPipe& pipe : ingress_.pipes()) received += pipe.packets();
  const std::uint64_t sent = egress_.packets_sent();
  const Stages stages = parts_.config.timed_stages();
  PipelineCounters counters{received * stages[0].cycles, received * stages[1].cycles,
                            received * stages[2].cycles, received * stages[3].cycles,
                            sent * stages[4].cycles,     sent * stages[5].cycles};
  for (const IngressPipe& pipe : ingress_.pipes()) pipe.add_to(counters);
  counters.bank_write_stall = cycles(ingress_.bank_stall());
  for (const SwitchTimes::Starved& port : times(time).ports) {
    counters.bank_read_stall += cycles(port.reading);
    counters.egress_stall += cycles(port.in_egress_pipe);
    counters.crossbar_stall += cycles(port.crossing);
  }
  if (crossbar_) counters.crossbar = cycles(crossbar_->waited());
  if (aggregation_) {
    counters.copies = aggregation_->replicator().copies();
    counters.replication_stall = cycles(aggregation_->replicator().stall());
  }
  return counters;
}

SwitchTimes Switch::times(Time time) const {
  SwitchTimes times;
  for (const IngressPipe& pipe : ingress_.pipes()) pipe.add_to(times);
  for (const Banks& banks : mmu_.banks()) {
    times.bank_writing = std::max(times.bank_writing, banks.writing());
    times.bank_reading = std::max(times.bank_reading, banks.reading());
  }
  egress_.add_to(times);
  if (crossbar_) crossbar_->add_to(times, time);
  if (aggregation_) times.replicating = aggregation_->replicator().busy();
  return times;
}

std::vector<StuckQueue> Switch::stuck_queues() const {
  std::vector<StuckQueue> stuck;
  for (const auto& port : parts_.ports) {
    for (unsigned lane = 0; cells_held() > 0 && lane < port->lanes(); ++lane) {
      if (!port->queue(lane).empty())
        stuck.push_back(describe_stuck(parts_, port->index(), lane, kNever));
    }
  }
  return stuck;
}

void Switch::add_policy_counters(OwnCounters& sums) const {
  lookup_.add_policy_counters(sums);
  mmu_.add_policy_counters(sums);
  if (crossbar_) crossbar_->add_policy_counters(sums);
}

}  // namespace weft
