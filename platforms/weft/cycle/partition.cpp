#include "weft/cycle/partition.h"

#include <algorithm>
#include <map>

#include "weft/core/random.h"

namespace weft::cycle {
namespace {

using topology::End;
using topology::Graph;
using topology::NodeKind;

constexpr std::uint32_t kNoProcess = ~0U;

// A process may take a few extra hosts to finish a leaf, because cutting their short cables
// would reduce the lookahead.
std::vector<std::uint32_t> assign_hosts(const Graph& graph, std::uint32_t processes) {
  const std::uint64_t hosts = graph.hosts.size();
  const auto leaf_of = [&](std::uint32_t host) { return graph.peer({NodeKind::Host, host}).node; };
  std::vector<std::uint32_t> process_of(hosts);
  for (std::uint32_t host = 1; host < hosts; ++host) {
    const auto due = static_cast<std::uint32_t>(std::uint64_t{host} * processes / hosts);
    const bool is_overdue = 8 * (std::uint64_t{host} * processes % hosts) >= hosts;
    process_of[host] =
        leaf_of(host) != leaf_of(host - 1) || is_overdue ? due : process_of[host - 1];
  }
  return process_of;
}

void keep_servers_whole(const Graph& graph, const std::vector<End>& on_root, Partition& split) {
  const std::vector<std::uint32_t>& servers = graph.scale_up.server_of_host;
  std::map<std::uint32_t, std::uint32_t> process_of_server;
  for (const End& end : on_root) {
    if (end.kind == NodeKind::Switch) continue;
    split.hosts[end.node] = 0;
    if (!servers.empty()) process_of_server[servers[end.node]] = 0;
  }
  for (std::size_t host = 0; host < servers.size(); ++host)
    split.hosts[host] =
        process_of_server.try_emplace(servers[host], split.hosts[host]).first->second;
}

/// Returns whether any switch stood on the tier.
bool assign_next_tier(const Graph& graph, Partition& split) {
  std::vector<std::uint32_t> assigned = split.switches;
  std::map<std::vector<std::uint32_t>, std::uint64_t> turns;  // by the processes below a switch
  for (std::uint32_t chip = 0; chip < assigned.size(); ++chip) {
    if (assigned[chip] != kNoProcess) continue;
    std::vector<std::uint32_t> below;
    for (End end{NodeKind::Switch, chip}; end.port < graph.node(end).ports.size(); ++end.port)
      below.push_back(split.process_of(graph.peer(end)));
    std::erase(below, kNoProcess);
    if (below.empty()) continue;
    std::ranges::sort(below);
    // Multiples of the golden ratio spread evenly, however many there turn out to be.
    const std::uint64_t turn = ++turns[below];
    assigned[chip] =
        below[static_cast<std::size_t>(Uint128{turn * kGoldenRatio} * below.size() >> 64)];
  }
  split.switches = std::move(assigned);
  return !turns.empty();
}

}  // namespace

Partition partition(const Graph& graph, std::uint32_t processes, const std::vector<End>& on_root) {
  if (processes == 1)
    return {std::vector(graph.hosts.size(), 0U), std::vector(graph.switches.size(), 0U)};
  Partition split{assign_hosts(graph, processes), std::vector(graph.switches.size(), kNoProcess)};
  keep_servers_whole(graph, on_root, split);
  while (assign_next_tier(graph, split)) continue;
  std::ranges::replace(split.switches, kNoProcess, 0U);
  for (const End& end : on_root) {
    if (end.kind == NodeKind::Switch) split.switches[end.node] = 0;
  }
  return split;
}

}  // namespace weft::cycle
