#include "weft/analysis/analysis.h"
#include "weft/cycle/measure/measure.h"
#include "weft/mpi/share.h"

namespace weft::cycle {
namespace {

runtime::PortState port_state(LinkPort& port, Time finish) {
  runtime::PortState state{port.counters(), port.times(finish), 0, port.takes_whole_packets()};
  port.add_policy_counters(state.own);
  const std::vector<LinkPort::LaneAudit> lanes = port.audit();
  const auto last = std::find_if(lanes.rbegin(), lanes.rend(), [](const auto& lane) {
    return lane.queued_packets + lane.available + lane.grantable + lane.buffered > 0;
  });
  state.lanes.assign(lanes.begin(), last.base());
  return state;
}

void add_card(runtime::HostState& host, const Card& card, Time finish) {
  Nic& nic = *card.nic;
  runtime::CardState& state = host.cards.emplace_back(runtime::CardState{
      .nic = nic.counters(), .stages = nic.stage_counters(), .on_wqes = nic.wqe_fetch().busy()});
  nic.add_policy_counters(state.own);
  if (TrackerBlock* const tracker = nic.reorder().block()) host.rtl_cycles += tracker->finish();
  if (card.adapter) state.adapter = card.adapter->counters();
  if (card.pcie) state.pcie = card.pcie->counters();
  if (const auto* const rings = dynamic_cast<const RingQueues*>(card.queues.get()))
    state.posting = rings->time_posting();
  for (std::size_t port = 0; port < nic.port_count(); ++port) {
    host.ports.push_back(port_state(nic.port(port), finish));
    auto& times = host.holds.emplace_back().times;
    for (std::size_t hold = 0; hold < times.size(); ++hold)
      times[hold] = nic.scheduler().time_held(port, static_cast<Hold>(hold));
  }
  for (const auto& pair : nic.contexts().pairs()) {
    for (const TagTally& tally : pair->endpoint->tags())
      host.tags.push_back({pair->config.peer, tally.locator, tally.tags, tally.sum});
  }
}

runtime::HostState host_state(Host& host, Time finish) {
  const Driver& driver = host.carrier().driver();
  runtime::HostState state{host.memory().busy(), driver.time_copying(),
                           driver.time_without_slot(finish)};
  for (const Card& card : host.cards()) add_card(state, card, finish);
  return state;
}

runtime::HostState generator_state(TrafficGenerator& generator, Time finish) {
  runtime::HostState state;
  for (std::size_t port = 0; port < generator.port_count(); ++port)
    state.ports.push_back(port_state(generator.port(port), finish));
  return state;
}

runtime::SwitchState switch_state(Switch& chip, Time finish) {
  runtime::SwitchState state{chip.counters()};
  chip.add_policy_counters(state.own);
  if (chip.cell_fabric() != nullptr) state.cells = chip.cell_fabric()->counters();
  state.pipeline = chip.pipeline_counters(finish);
  state.times = chip.times(finish);
  if (const AggregationNode* const node = chip.aggregation()) {
    state.aggregation = node->counters();
    state.rtl_cycles += node->rtl_cycles();
    for (const auto& group : node->groups()) {
      std::ranges::move(group->waits(), std::back_inserter(state.waits));
      state.trees.push_back(group->times());
    }
  }
  if (chip.watchdog() != nullptr) state.stuck = chip.watchdog()->records();
  state.ports.reserve(chip.port_count());
  for (std::size_t index = 0; index < chip.port_count(); ++index) {
    LinkPort& port = chip.port(index);
    state.ports.emplace_back(port_state(port, finish)).queue_watermark =
        chip.queues().watermark(index);
  }
  std::ranges::move(chip.stuck_queues(), std::back_inserter(state.stuck));
  return state;
}

runtime::HostMeasurements measure_host(Host& host, Time finish) {
  runtime::HostMeasurements measured{.software = host.runner().state(finish),
                                     .scale_up_bytes = host.carrier().scale_up_bytes(),
                                     .wrong_flow_bytes = host.data().wrong_flow_bytes()};
  for (const Card& card : host.cards()) {
    const PcieCounters pcie = card.pcie ? card.pcie->counters() : PcieCounters{};
    measured.fabric_bytes += card.nic->counters().delivered_bytes;
    measured.nics.push_back(
        {pcie.up_ns * 1_ns, pcie.down_ns * 1_ns, card.nic->transport().busiest_core()});
    for (std::size_t port = 0; port < card.nic->port_count(); ++port)
      measured.sending.push_back(card.nic->port(port).times(finish).busy);
  }
  return measured;
}

runtime::HostMeasurements measure_generator(const runtime::HostState& generator) {
  runtime::HostMeasurements measured{.software = {.finished = true}};
  for (const runtime::PortState& port : generator.ports)
    measured.sending.push_back(port.times.busy);
  return measured;
}

runtime::SwitchMeasurements measure_switch(const runtime::SwitchState& chip) {
  runtime::SwitchMeasurements measured;
  for (const runtime::PortState& port : chip.ports) measured.sending.push_back(port.times.busy);
  for (const TreeTimes& tree : chip.trees)
    measured.reducing = std::max(measured.reducing, tree.reducing);
  return measured;
}

/// On the root, what `read` gives for every process's chips, in the order of their indices.
template <class State, class Chip>
std::vector<State> gather_states(mpi::Team& team, const std::vector<Chip*>& own,
                                 const std::vector<std::uint32_t>& process_of,
                                 State (*read)(Chip&, Time), Time finish) {
  std::vector<State> states;
  states.reserve(own.size());
  for (Chip* const chip : own) states.push_back(read(*chip, finish));
  auto parts = mpi::gather(team, std::exchange(states, {}));
  std::vector<std::size_t> taken(parts.size());
  for (std::size_t index = 0; team.is_root() && index < process_of.size(); ++index)
    states.push_back(std::move(parts[process_of[index]][taken[process_of[index]]++]));
  return states;
}

Time last_finish(Platform& platform) {
  Time finish{0};
  for (const TrafficGenerator* const generator : platform.own_generators)
    finish = std::max(finish, generator->last_arrival());
  for (Host* const host : platform.own_hosts) {
    finish = std::max(finish, host->runner().last_finish());
    for (const Card& card : host->cards()) {
      finish = std::max(finish, platform.run.scenario.runs_programs
                                    ? card.adapter->last_completion()
                                    : card.nic->placement().last_datagram());
    }
  }
  return mpi::max(platform.team, finish);
}

void gather_tallies(mpi::Team& team, runtime::RunState& run) {
  std::vector<std::pair<std::size_t, results::Flow>> started;
  for (std::size_t index = 0; !team.is_root() && index < run.flows.size(); ++index) {
    if (run.flows[index].start) started.emplace_back(index, run.flows[index]);
  }
  const auto flows = mpi::gather(team, std::move(started));
  const auto collectives = mpi::gather(team, run.collectives);
  const auto jobs = mpi::gather(team, run.jobs);
  run.bytes_due = mpi::sum(team, run.bytes_due);
  for (std::size_t process = 1; process < flows.size(); ++process) {
    for (const auto& [index, flow] : flows[process]) run.flows[index] = flow;
    for (std::size_t index = 0; index < run.collectives.size(); ++index) {
      runtime::RunState::Calls& calls = run.collectives[index];
      calls.tally.absorb(collectives[process][index].tally);
      calls.path.absorb(collectives[process][index].path);
      calls.first_join = std::min(calls.first_join, collectives[process][index].first_join);
    }
    for (std::size_t index = 0; index < run.jobs.size(); ++index)
      run.jobs[index].absorb(jobs[process][index]);
  }
}

std::optional<std::string> first_failure(Platform& platform) {
  auto stops = mpi::all_gather(platform.team, platform.failure());
  std::erase(stops, std::nullopt);
  if (stops.empty()) return std::nullopt;
  return std::ranges::min(stops).value().second;
}

}  // namespace

runtime::Outcome take_outcome(Platform& platform) {
  mpi::Team& team = platform.team;
  const Partition& split = platform.split;
  const Time finish = last_finish(platform);
  const bool is_synthetic = platform.run.scenario.is_synthetic();
  runtime::Outcome outcome{platform.run, finish, gather_totals(platform)};
  runtime::ChipStates& chips = outcome.chips.emplace(runtime::ChipStates{
      is_synthetic
          ? gather_states(team, platform.own_generators, split.hosts, generator_state, finish)
          : gather_states(team, platform.own_hosts, split.hosts, host_state, finish),
      gather_states(team, platform.own_switches, split.switches, switch_state, finish),
      gather_accounting(platform), mpi::sum(team, packets_outstanding())});
  chips.accounting.packets_dropped = outcome.totals.drops;
  if (is_synthetic) {
    std::ranges::transform(chips.hosts, std::back_inserter(outcome.hosts), measure_generator);
  } else {
    outcome.hosts = gather_states(team, platform.own_hosts, split.hosts, measure_host, finish);
  }
  std::ranges::transform(chips.switches, std::back_inserter(outcome.switches), measure_switch);
  outcome.failure = first_failure(platform);
  outcome.rtl_links.reserve(platform.rtl_links.size());
  for (const RtlLink& link : platform.rtl_links)
    outcome.rtl_links.push_back({link.place(), link.counters()});
  if (team.size() > 1) gather_tallies(team, platform.run);
  for (const std::uint32_t index :
       mpi::broadcast(team, analysis::collectives_with_data(platform.run)))
    outcome.data[index] = check_data(platform, index);
  return outcome;
}

}  // namespace weft::cycle
