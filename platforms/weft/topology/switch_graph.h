#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/topology/graph.h"

namespace weft::topology {

inline constexpr std::uint32_t kUnreached = ~0U;

struct Hop {
  std::uint32_t to = 0;
  std::uint16_t port = 0;
};

/// For each switch, its cables to other switches. Hosts forward nothing, so they are left out.
using SwitchGraph = std::vector<std::vector<Hop>>;

/// Without the cables that are down, unless `down` is empty.
SwitchGraph switch_graph_of(const Graph& graph, const std::vector<bool>& down = {});

/// A breadth-first search, whose buffers serve many runs.
struct Search {
  std::vector<std::uint32_t> distance;  ///< in cables, or kUnreached
  std::vector<std::uint32_t> order;     ///< the switches reached, nearest first

  void run(const SwitchGraph& hops, std::span<const std::uint32_t> sources);
  void run(const SwitchGraph& hops, std::uint32_t source) { run(hops, {&source, 1}); }
};

/// Each switch's distance from the nearest true leaf. A switch that has only a few hosts, and
/// lies between well-filled ones, is a spine with stray hosts rather than a leaf.
std::vector<std::uint32_t> find_tiers(const SwitchGraph& hops,
                                      std::span<const std::uint32_t> host_counts);

/// Gives every switch a unique label for up*/down* routing. A hop to a smaller label is "up".
///
/// Labelling by tier would leave no route between two spines, or between leaves that share no
/// spine. So each connected component has one root, a leaf, and every other switch has a way up to
/// it. The switches above a labelled switch get the next labels. A spine then has at most one leaf
/// with a smaller label, which keeps every leaf-spine-leaf path legal.
std::vector<std::uint32_t> label_switches(const SwitchGraph& hops,
                                          std::span<const std::uint32_t> tiers);

/// Sorts each switch's hops so that, however the ports were cabled, the nth hop up leads to the
/// same top switches in every pod.
void align_hops(SwitchGraph& hops, std::span<const std::uint32_t> tiers);

/// The vertices of one cycle of a directed graph, in order; empty if it has none.
std::vector<std::uint32_t> find_cycle(const std::vector<std::vector<std::uint32_t>>& successors);

}  // namespace weft::topology
