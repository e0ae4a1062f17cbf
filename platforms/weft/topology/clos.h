#pragma once

#include <algorithm>
#include <array>

#include "weft/topology/graph.h"

namespace weft::topology {

/// The stated timing of a tier's switches, and of the cables below them.
struct TierTiming {
  std::optional<Rate> cable_rate;
  std::optional<Time> cable_latency;
  std::optional<Time> switch_latency;
};

/// A folded Clos network. In a pod, every leaf is cabled to every spine; spine n of each pod is
/// cabled to the nth set of cores. Two tiers are one pod without cores.
struct Clos {
  std::uint64_t hosts = 0;
  std::uint64_t hosts_per_leaf = 0;
  std::uint64_t leaves_per_pod = 0;
  std::uint64_t spines_per_pod = 0;
  std::uint64_t cores_per_spine = 0;
  std::uint64_t spine_bundle = 1;  ///< parallel cables from a spine to each of its leaves
  std::uint64_t core_bundle = 1;
  std::uint64_t planes = 1;
  std::uint64_t rails = 1;  ///< host h shares a leaf only with those of rail h % rails
  std::array<TierTiming, 3> timing{};

  std::uint64_t leaf_of(std::uint64_t host) const {
    return host / rails / hosts_per_leaf * rails + host % rails;
  }
  std::uint64_t leaves() const {
    const std::uint64_t unit = rails * hosts_per_leaf;
    return hosts / unit * rails + std::min(hosts % unit, rails);
  }
  std::uint64_t pods() const { return ceil_div(leaves(), leaves_per_pod); }
  std::uint64_t spines() const { return pods() * spines_per_pod; }
  std::uint64_t cores() const { return spines_per_pod * cores_per_spine; }
};

/// Says which limit on switches or cables the network passes, if any.
std::optional<std::string> excess_of(const Clos& clos);
std::optional<std::string> excess_of(std::uint64_t switches, std::uint64_t cables);

Graph build_clos(const Clos& clos);

/// Adds a copy of `part` with hosts of its own, and returns the index of its first switch.
std::uint32_t append(Graph& graph, const Graph& part, const std::string& prefix);

/// The same hosts, with a port on each of so many copies of the switches.
Graph in_planes(const Graph& plane, std::uint32_t planes);

/// A graph of host0, host1 and so on, with no cables yet.
Graph with_hosts(std::uint64_t count);

/// Appends a cable on the next free port of each node.
void add_cable(Graph& graph, End a, End b, const TierTiming& timing = {});

}  // namespace weft::topology
