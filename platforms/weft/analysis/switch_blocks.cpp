#include <fmt/format.h>

#include "weft/analysis/why.h"

// How hard the blocks inside a switch worked, and which of them held a run back.
namespace weft::analysis {
namespace {

using results::SwitchBlock;

SwitchConfig inside_of(const plan::Scenario& scenario, std::uint32_t chip) {
  SwitchConfig config = scenario.settings.switches.on_chip(scenario.config_of(chip));
  config.latency = scenario.latency_of(scenario.graph.switches[chip]);
  return config;
}

Time busy_time(const SwitchConfig& config, const SwitchTimes& times, std::size_t stage) {
  return scaled(stage < kIngressStages ? times.ingress_pipe : times.egress_pipe,
                1 / config.stages[stage].rate);
}

std::string_view crossbar_fault(const SwitchConfig& config, bool is_always_busy) {
  if (is_always_busy && config.crossbar.speedup < 1)
    return "it has too little speed-up (switch.crossbar.speedup)";
  if (is_always_busy && config.crossbar.cell > 0)
    return "packets leave much of their last cell empty (switch.crossbar.cell, "
           "switch.crossbar.speedup)";
  if (config.architecture == SwitchArchitecture::Tiled)
    return "packets block each other in its tiles (switch.tiled, switch.crossbar.speedup)";
  if (config.crossbar.queues == CrossbarConfig::Queues::Fifo)
    return "head-of-line blocking in its input FIFOs (switch.crossbar.queues, "
           "switch.crossbar.speedup)";
  return "its allocator leaves ports unmatched, or too few VOQs have a packet "
         "(switch.crossbar.iterations, switch.crossbar.speedup, switch.buffer)";
}

std::vector<SwitchBlock> blocks_of(const runtime::Outcome& outcome, std::uint32_t index,
                                   const runtime::SwitchState& chip) {
  const SwitchConfig config = inside_of(outcome.run.scenario, index);
  const Time period = config.clock.period();
  const double run = to_ps(outcome.finish);
  const PipelineCounters& counters = chip.pipeline;
  const SwitchTimes& times = chip.times;
  double packets = 0;
  for (const runtime::PortState& port : chip.ports)
    packets += static_cast<double>(port.counters.transmit_packets);

  std::vector<SwitchBlock> blocks;
  const auto add = [&](std::string_view name, Time busy, std::uint64_t stall) -> SwitchBlock& {
    return blocks.emplace_back(
        SwitchBlock{.name = std::string(name),
                    .place = outcome.run.scenario.graph.switches[index].name,
                    .busy = std::min(to_ps(busy) / run, 1.0),
                    .stall = scaled(period, static_cast<double>(stall) / std::max(packets, 1.0))});
  };
  const auto mean_count = [&](std::uint64_t packet_cycles) {
    return static_cast<double>(packet_cycles) * to_ps(period) / run;
  };
  const Stages stages = config.timed_stages();
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    SwitchBlock& block = add(kStageNames[stage], busy_time(config, times, stage),
                             stage == stages.slowest_of_ingress()  ? counters.ingress_stall
                             : stage == stages.slowest_of_egress() ? counters.egress_stall
                                                                   : 0);
    block.cycles = stages[stage].cycles;
    block.occupancy = mean_count(counters.*kPipelineCounters[stage].field);
  }
  add("pipe writes", times.pipe_writing, counters.pipe_write_stall);
  if (config.has_shared_buffer()) {
    add("bank writes", times.bank_writing, counters.bank_write_stall);
    add("bank reads", times.bank_reading, counters.bank_read_stall);
  } else {
    add("crossbar", times.crossbar, counters.crossbar_stall).occupancy =
        mean_count(counters.crossbar);
  }
  if (!outcome.run.scenario.trees.empty())
    add("replication", times.replicating, counters.replication_stall);
  return blocks;
}

}  // namespace

void weigh_switch_blocks(const runtime::Outcome& outcome, std::uint32_t chip,
                         Bottlenecks& bottlenecks) {
  const plan::Scenario& scenario = outcome.run.scenario;
  const runtime::SwitchState& state = outcome.chips.value().switches[chip];
  const SwitchTimes& times = state.times;
  const SwitchConfig& config = scenario.settings.switches;
  const std::string& name = scenario.graph.switches[chip].name;
  const std::string_view section = scenario.is_spine[chip] ? "spine" : "switch";
  const auto words = [&]<class... Parts>(const char* format, const Parts&... parts) {
    return [&name, section, format, parts...] {
      return Bottlenecks::Words{name, fmt::format(fmt::runtime(format), name, section, parts...)};
    };
  };
  for (const std::size_t stage :
       {config.stages.slowest_of_ingress(), config.stages.slowest_of_egress()}) {
    bottlenecks.add_work("pipeline", busy_time(config, times, stage),
                         words("a pipeline: the {2} stage of one in {0} is busy ({1}.clock, "
                               "{1}.ports_per_pipe, switch.stages.{2}.rate)",
                               kStageNames[stage]));
  }
  bottlenecks.add_work(
      "pipeline", times.pipe_writing,
      words("a pipeline: one in {0} is busy writing cells ({1}.cells_per_clock, {1}.cell)"));
  bottlenecks.add_work("buffer-banks", std::max(times.bank_writing, times.bank_reading),
                       words("buffer banks: those of {0} are busy ({1}.banks, {1}.slices)"));
  bottlenecks.add_work("replication", times.replicating,
                       words("replication: {0} is busy making copies (switch.multicast_rate)"));
  const bool is_always_busy = times.crossbar >= scaled(outcome.finish, 0.9);
  for (std::size_t port = 0; port < times.ports.size(); ++port) {
    const Time sending = state.ports[port].times.busy;
    bottlenecks.add_starvation(
        "buffer-banks", times.ports[port].reading, sending,
        words("buffer banks: a port of {0} is idle while others read its banks ({1}.banks, "
              "switch.read_ahead)"));
    bottlenecks.add_starvation("crossbar", times.ports[port].crossing, sending,
                               words("the crossbar of {0}: {2}, so a port is idle",
                                     crossbar_fault(config, is_always_busy)));
  }
}

std::vector<SwitchBlock> list_switch_blocks(const runtime::Outcome& outcome,
                                            const runtime::ChipStates& chips) {
  std::vector<SwitchBlock> busiest;
  for (std::uint32_t index = 0; index < chips.switches.size() && outcome.finish > 0_ps; ++index) {
    const std::vector<SwitchBlock> blocks = blocks_of(outcome, index, chips.switches[index]);
    if (index == 0) busiest = blocks;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      if (blocks[block].busy > busiest[block].busy) busiest[block] = blocks[block];
    }
  }
  return busiest;
}

}  // namespace weft::analysis
