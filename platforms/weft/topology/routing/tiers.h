#pragma once

#include "weft/topology/switch_graph.h"

namespace weft::topology {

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
///
/// Ranking by tier would leave no route between two spines, or between leaves that share none.
/// So each island has one root, a leaf, and every other switch has a way up to it. The switches
/// above a ranked switch follow it at once, which leaves a spine with at most one leaf that
/// outranks it, and so keeps every leaf-spine-leaf path legal.
std::vector<std::uint32_t> label_switches(const SwitchGraph& hops,
                                          std::span<const std::uint32_t> tiers);

/// Sorts each switch's hops so that, however the ports were cabled, the nth hop up leads to the
/// same top switches in every pod.
void align_hops(SwitchGraph& hops, std::span<const std::uint32_t> tiers);

}  // namespace weft::topology
