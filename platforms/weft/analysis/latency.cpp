#include <cmath>
#include <set>

#include "weft/analysis/why.h"
#include "weft/core/clock.h"
#include "weft/topology/switch_graph.h"

namespace weft::analysis {
namespace {

using topology::End;
using topology::NodeKind;

/// Sums over packets, in picoseconds.
struct Sums {
  double packets = 0;
  double pipeline = 0;
  double serialisation = 0;
  double queue = 0;
  double wire = 0;

  results::Hop mean(std::string name, double received) const {
    const auto each = [this](double sum) { return Time(std::llround(sum / packets)); };
    return {std::move(name),     packets / received, each(pipeline),
            each(serialisation), each(queue),        each(wire)};
  }
};

/// By switch: 1 if it has hosts, which are at 0, and so on upward.
std::vector<int> levels_of(const topology::Graph& graph) {
  std::set<std::uint32_t> leaves;
  for (const topology::Cable& cable : graph.cables) {
    if (cable.a.kind != cable.b.kind)
      leaves.insert((cable.a.kind == NodeKind::Switch ? cable.a : cable.b).node);
  }
  topology::Search search;
  search.run(topology::switch_graph_of(graph), std::vector(leaves.begin(), leaves.end()));
  std::vector<int> levels(graph.switches.size());
  for (const std::uint32_t chip : search.order)
    levels[chip] = static_cast<int>(search.distance[chip]) + 1;
  return levels;
}

std::string name_of_level(int level) {
  constexpr const char* kNames[] = {"host", "leaf", "spine", "core"};
  return level < std::ssize(kNames) ? kNames[level] : "tier " + std::to_string(level);
}

/// By switch: an upper bound on a packet's mean time in the pipeline.
std::vector<double> pipelines_of(const plan::Scenario& scenario, const runtime::ChipStates& chips) {
  std::vector<double> pipelines;
  for (std::uint32_t index = 0; index < chips.switches.size(); ++index) {
    const runtime::SwitchState& chip = chips.switches[index];
    std::uint64_t packets = 1;
    for (const runtime::PortState& port : chip.ports) packets += port.counters.receive_packets;
    const Clock clock(scenario.config_of(index).clock);
    const double waits =
        static_cast<double>(chip.counters.pipe_wait) / static_cast<double>(packets);
    pipelines.push_back(to_ps(clock.round_up(scenario.latency_of(scenario.graph.switches[index]))) +
                        (1 + waits) * to_ps(clock.period()));
  }
  return pipelines;
}

}  // namespace

std::vector<results::Hop> break_down_latency(const runtime::Outcome& outcome,
                                             const runtime::ChipStates& chips) {
  const plan::Scenario& scenario = outcome.run.scenario;
  const topology::Graph& graph = scenario.graph;
  const std::vector<int> levels = levels_of(graph);
  const std::vector<double> pipelines = pipelines_of(scenario, chips);
  const NicConfig& nic = scenario.settings.nic;
  const double to_send = to_ps(Clock(nic.clock).round_up(nic.latency_of(NicPath::Send)));
  const double to_receive = to_ps(Clock(nic.clock).round_up(nic.latency_of(NicPath::Receive)));
  const auto level_of = [&](const End& end) {
    return end.kind == NodeKind::Host ? 0 : levels[end.node];
  };

  std::map<std::tuple<int, int, int>, Sums> steps;  // on the way up, across, and then down
  Sums arrival;
  outcome.for_each_port([&](const End& end) {
    const runtime::PortState& port = chips.port(end);
    const PortTimes& times = port.times;
    if (times.data_packets == 0) return;
    const auto packets = static_cast<double>(times.data_packets);
    const int from = level_of(end);
    const int to = level_of(graph.peer(end));
    Sums& sums = steps[{to < from ? 1 : 0, to < from ? -from : from, -to}];
    sums.packets += packets;
    sums.wire += packets * to_ps(scenario.latency_of(graph.cable_at(end)));
    for (std::size_t block = 0; block < outcome.rtl_links.size(); ++block) {
      if (scenario.rtl_senders[block] == end)
        sums.wire += to_ps(outcome.rtl_links[block].counters.data_delay);
    }
    if (end.kind == NodeKind::Host) {
      sums.pipeline += packets * to_send + to_ps(times.entering);
      sums.queue += to_ps(times.in_chip - times.entering);
    } else {
      const double entering = port.takes_whole_packets ? to_ps(times.entering) : 0;
      const double rest = std::max(to_ps(times.in_chip) - entering, 0.0);
      const double pipeline = std::min(rest, packets * pipelines[end.node]);
      sums.serialisation += entering;
      sums.pipeline += pipeline;
      sums.queue += rest - pipeline;
    }
    if (to > 0) return;
    arrival.packets += packets;
    arrival.pipeline += packets * to_receive;
    arrival.serialisation += to_ps(times.leaving);
  });

  std::vector<results::Hop> hops;
  if (arrival.packets == 0) return hops;
  for (const auto& [key, sums] : steps) {
    hops.push_back(sums.mean(
        name_of_level(std::abs(std::get<1>(key))) + " to " + name_of_level(-std::get<2>(key)),
        arrival.packets));
  }
  hops.push_back(arrival.mean("into the NIC", arrival.packets));
  return hops;
}

}  // namespace weft::analysis
