#include <fmt/format.h>

#include <set>

#include "weft/analysis/analysis.h"
#include "weft/core/quantity.h"
#include "weft/topology/switch_graph.h"

namespace weft::analysis {
namespace {

using results::Incident;
using topology::End;
using topology::Graph;
using topology::NodeKind;

constexpr std::size_t kMaxIncidents = 16;
constexpr std::size_t kMaxNamed = 8;

/// The stuck queues of all switches at one instant, by switch.
using Snapshot = std::multimap<std::uint32_t, StuckQueue>;

std::map<Time, Snapshot> take_snapshots(const runtime::ChipStates& chips) {
  std::map<Time, Snapshot> snapshots;
  for (std::uint32_t index = 0; index < chips.switches.size(); ++index) {
    for (const StuckQueue& queue : chips.switches[index].stuck)
      snapshots[queue.time].emplace(index, queue);
  }
  return snapshots;
}

/// A queue waits for those that hold the buffer at the far end of its cable.
std::vector<End> find_deadlock(const Graph& graph, const Snapshot& snapshot) {
  std::vector<End> ports;
  std::map<const StuckQueue*, std::uint32_t> vertex_of;
  for (const auto& [chip, queue] : snapshot) {
    vertex_of[&queue] = static_cast<std::uint32_t>(ports.size());
    ports.push_back({NodeKind::Switch, chip, queue.port});
  }
  std::vector<std::vector<std::uint32_t>> waits_for;
  for (const auto& [chip, queue] : snapshot) {
    std::vector<std::uint32_t>& holders = waits_for.emplace_back();
    const End& far = graph.peer({NodeKind::Switch, chip, queue.port});
    for (auto [next, last] = snapshot.equal_range(far.node);
         far.kind == NodeKind::Switch && next != last; ++next) {
      const StuckQueue& other = next->second;
      if (other.lane == queue.lane && std::ranges::binary_search(other.ingress_ports, far.port))
        holders.push_back(vertex_of[&other]);
    }
  }
  std::vector<End> cycle;
  for (const std::uint32_t vertex : topology::find_cycle(waits_for)) cycle.push_back(ports[vertex]);
  return cycle;
}

std::vector<std::string> names_of(const Graph& graph, const std::vector<End>& ports) {
  std::vector<std::string> names;
  names.reserve(ports.size());
  for (const End& port : ports) names.push_back(graph.port_name(port));
  return names;
}

std::string some_of(const std::vector<std::string>& names, std::string_view separator) {
  const std::size_t shown = std::min(names.size(), kMaxNamed);
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + shown, separator),
                     shown < names.size()
                         ? fmt::format(" and {} more", readable_count(names.size() - shown))
                         : "");
}

std::optional<Incident> explain(const plan::Scenario& scenario, Time time,
                                const Snapshot& snapshot) {
  const Graph& graph = scenario.graph;
  std::vector<End> dropped;
  std::vector<End> pausers;
  for (const auto& [chip, queue] : snapshot) {
    if (!queue.dropped) continue;
    dropped.push_back({NodeKind::Switch, chip, queue.port});
    pausers.push_back(graph.peer(dropped.back()));
  }
  if (dropped.empty() && time != kNever) return std::nullopt;
  const std::vector<End> loop = find_deadlock(graph, snapshot);
  const std::vector<std::string> cycle = names_of(graph, loop);
  if (!cycle.empty()) {
    const std::string text =
        fmt::format("{} deadlock, in which each port waits for the next: {} -> {}",
                    scenario.port_config(loop.front()).lossless != 0 ? "PFC" : "credit",
                    some_of(cycle, " -> "), cycle.front());
    if (time == kNever) return Incident{"deadlock", std::nullopt, cycle, text};
    return Incident{"deadlock", time, cycle,
                    fmt::format("{}; the watchdog dropped packets to break it at {}", text,
                                readable_time(time))};
  }
  if (dropped.empty()) return std::nullopt;
  const std::vector<std::string> ports = names_of(graph, dropped);
  return Incident{
      "pause-storm", time, ports,
      fmt::format(
          "pause storm: at {} the watchdog dropped the packets of {}, paused without a break by {}",
          readable_time(time), some_of(ports, ", "), some_of(names_of(graph, pausers), ", "))};
}

std::uint16_t deepest_port(const runtime::SwitchState& chip) {
  return static_cast<std::uint16_t>(
      std::ranges::max_element(chip.ports, {}, &runtime::PortState::queue_watermark) -
      chip.ports.begin());
}

/// Pauses that hold switches back for most of a run, though never for long enough to wake the
/// watchdog. Their sources are the chips that pause others and are not paused themselves.
std::optional<Incident> find_spreading(const Graph& graph, const runtime::ChipStates& chips,
                                       Time finish) {
  std::vector<End> paused;
  std::vector<bool> is_paused(graph.switches.size());
  for (const topology::Cable& cable : graph.cables) {
    for (const End& end : {cable.a, cable.b}) {
      if (end.kind == NodeKind::Host ||
          2 * chips.port(end).counters.paused_nanoseconds * 1_ns <= finish)
        continue;
      paused.push_back(end);
      is_paused[end.node] = true;
    }
  }
  std::set<std::string> sources;
  for (const End& end : paused) {
    End far = graph.peer(end);
    if (far.kind == NodeKind::Switch) far.port = deepest_port(chips.switches[far.node]);
    if (far.kind == NodeKind::Host || !is_paused[far.node]) sources.insert(graph.port_name(far));
  }
  if (sources.empty()) return std::nullopt;
  const std::vector<std::string> ports = names_of(graph, paused);
  return Incident{
      "pause-storm", finish, ports,
      fmt::format("pause storm: congestion at {} kept {} paused for over half the run",
                  some_of({sources.begin(), sources.end()}, ", "), some_of(ports, ", "))};
}

}  // namespace

std::vector<Incident> find_incidents(const plan::Scenario& scenario,
                                     const runtime::ChipStates& chips, Time finish) {
  std::vector<Incident> incidents;
  for (const auto& [time, snapshot] : take_snapshots(chips)) {
    std::optional<Incident> found = explain(scenario, time, snapshot);
    if (!found) continue;
    const bool is_new = incidents.size() < kMaxIncidents &&
                        std::ranges::count(incidents, found->ports, &Incident::ports) == 0;
    if (is_new || time == kNever) incidents.push_back(std::move(*found));
  }
  if (!incidents.empty()) return incidents;
  if (std::optional<Incident> spreading = find_spreading(scenario.graph, chips, finish))
    incidents.push_back(std::move(*spreading));
  return incidents;
}

}  // namespace weft::analysis
