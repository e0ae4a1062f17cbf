#include "weft/topology/clos.h"

#include <fmt/format.h>

#include "weft/core/quantity.h"

namespace weft::topology {
namespace {

End host(std::uint64_t index) { return {NodeKind::Host, static_cast<std::uint32_t>(index)}; }
End chip(std::uint64_t index) { return {NodeKind::Switch, static_cast<std::uint32_t>(index)}; }

std::string plane_prefix(std::uint64_t plane, std::uint64_t planes) {
  return planes == 1 ? "" : fmt::format("plane{}/", plane);
}

void add_hosts(Graph& graph, std::uint64_t count) {
  while (count-- > 0) graph.hosts.push_back({"host" + std::to_string(graph.hosts.size())});
}

/// Returns the index of the first.
std::uint64_t add_switches(Graph& graph, const std::string& stem, std::uint64_t count,
                           const TierTiming& timing) {
  const std::uint64_t first = graph.switches.size();
  for (std::uint64_t index = 0; index < count; ++index)
    graph.switches.push_back({{stem + std::to_string(index)}, timing.switch_latency});
  return first;
}

void add_plane(Graph& graph, const Clos& clos, const std::string& prefix) {
  const auto first_leaf = add_switches(graph, prefix + "leaf", clos.leaves(), clos.timing[0]);
  const auto first_spine = add_switches(graph, prefix + "spine", clos.spines(), clos.timing[1]);
  const auto first_core = add_switches(graph, prefix + "core", clos.cores(), clos.timing[2]);

  for (std::uint64_t index = 0; index < clos.hosts; ++index)
    add_cable(graph, host(index), chip(first_leaf + clos.leaf_of(index)), clos.timing[0]);
  for (std::uint64_t leaf = 0; leaf < clos.leaves(); ++leaf) {
    const std::uint64_t above = first_spine + leaf / clos.leaves_per_pod * clos.spines_per_pod;
    for (std::uint64_t up = 0; up < clos.spines_per_pod * clos.spine_bundle; ++up) {
      add_cable(graph, chip(first_leaf + leaf), chip(above + up / clos.spine_bundle),
                clos.timing[1]);
    }
  }
  for (std::uint64_t spine = 0; spine < clos.spines(); ++spine) {
    const std::uint64_t above = first_core + spine % clos.spines_per_pod * clos.cores_per_spine;
    for (std::uint64_t up = 0; up < clos.cores_per_spine * clos.core_bundle; ++up) {
      add_cable(graph, chip(first_spine + spine), chip(above + up / clos.core_bundle),
                clos.timing[2]);
    }
  }
}

/// Host h of `part` becomes first_host + h.
std::uint32_t copy_switches(Graph& graph, const Graph& part, const std::string& prefix,
                            std::uint32_t first_host) {
  const auto first = static_cast<std::uint32_t>(graph.switches.size());
  for (const Switch& original : part.switches) graph.switches.push_back({{prefix + original.name}});
  const auto moved = [&](const End& end) {
    return End{end.kind, end.node + (end.kind == NodeKind::Host ? first_host : first)};
  };
  for (const Cable& cable : part.cables) add_cable(graph, moved(cable.a), moved(cable.b));
  for (const std::vector<std::uint32_t>& mesh : part.meshes) {
    for (std::uint32_t& member : graph.meshes.emplace_back(mesh)) member += first;
  }
  return first;
}

}  // namespace

std::optional<std::string> excess_of(const Clos& clos) {
  const std::uint64_t switches = clos.planes * (clos.leaves() + clos.spines() + clos.cores());
  const std::uint64_t cables =
      clos.planes * (clos.hosts + clos.leaves() * clos.spines_per_pod * clos.spine_bundle +
                     clos.spines() * clos.cores_per_spine * clos.core_bundle);
  return excess_of(switches, cables);
}

std::optional<std::string> excess_of(std::uint64_t switches, std::uint64_t cables) {
  const auto excess = [](const std::string& needed, std::uint64_t limit) {
    return fmt::format("this tree needs {}, and the limit is {}", needed, readable_count(limit));
  };
  if (switches > kMaxSwitches)
    return excess(count_of(switches, "switch", "switches"), kMaxSwitches);
  if (cables > kMaxCables) return excess(count_of(cables, "cable"), kMaxCables);
  return std::nullopt;
}

Graph with_hosts(std::uint64_t count) {
  Graph graph;
  add_hosts(graph, count);
  return graph;
}

Graph build_clos(const Clos& clos) {
  Graph graph = with_hosts(clos.hosts);
  for (std::uint64_t plane = 0; plane < clos.planes; ++plane)
    add_plane(graph, clos, plane_prefix(plane, clos.planes));
  return graph;
}

std::uint32_t append(Graph& graph, const Graph& part, const std::string& prefix) {
  const auto first_host = static_cast<std::uint32_t>(graph.hosts.size());
  add_hosts(graph, part.hosts.size());
  return copy_switches(graph, part, prefix, first_host);
}

Graph in_planes(const Graph& plane, std::uint32_t planes) {
  Graph graph = with_hosts(plane.hosts.size());
  for (std::uint32_t index = 0; index < planes; ++index)
    copy_switches(graph, plane, plane_prefix(index, planes), 0);
  return graph;
}

void add_cable(Graph& graph, End a, End b, const TierTiming& timing) {
  for (End* end : {&a, &b}) {
    Node& node = end->kind == NodeKind::Host ? graph.hosts[end->node] : graph.switches[end->node];
    end->port = static_cast<std::uint16_t>(node.ports.size());
    node.ports.push_back({static_cast<std::uint32_t>(graph.cables.size()),
                          static_cast<std::uint16_t>(end->port + 1)});
  }
  graph.cables.push_back({a, b, timing.cable_rate, timing.cable_latency});
}

}  // namespace weft::topology
