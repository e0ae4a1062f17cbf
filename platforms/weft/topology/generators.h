#pragma once

#include "weft/core/error.h"
#include "weft/topology/graph.h"

/// Each plane is a separate copy of the switches, and port p of every host is on plane p.
namespace weft::topology {

/// A shape that cannot be built. `key` names the field at fault, such as "radix".
struct ShapeError : ConfigError {
  ShapeError(std::string field, const std::string& cause)
      : ConfigError(cause), key(std::move(field)) {}
  std::string key;
};

/// The keys of all generated topologies. Each kind reads those that its row in kinds.cpp lists.
struct Shape {
  std::uint32_t hosts = 0;
  std::uint32_t tiers = 0;      ///< 2 or 3; 0 picks the fewest that hold the hosts
  std::uint32_t radix = 0;      ///< ports that a leaf uses; 0 picks a small one that fits
  double oversubscription = 1;  ///< a leaf's ports down over its ports up
  std::uint32_t planes = 1;
  std::uint32_t rails = 1;         ///< host h shares a leaf only with those of rail h % rails
  std::uint32_t groups = 0;        ///< of a dragonfly; 0 picks the fewest that hold the hosts
  std::uint32_t group_cables = 0;  ///< between two spines of a dragonfly's mesh; 0 picks a number
};

/// A leaf's ports down, or 0 if the radix does not split in that ratio.
std::uint32_t ports_down(std::uint32_t radix, double ratio);

/// The radices that split in that ratio, smallest first. Throws ShapeError if there is none.
std::vector<std::uint32_t> usable_radices(double ratio);

/// Throws ShapeError unless the shape's radix splits in its ratio.
void require_split(const Shape& shape);

/// Fills in `tiers` and `radix` where they are 0, for a chip of `chip_ports`.
Shape complete(Shape shape, std::uint32_t chip_ports);

Graph make_direct(std::uint32_t planes);
Graph make_star(std::uint32_t hosts, std::uint32_t planes);
Graph make_fat_tree(const Shape& shape);

/// Dragonfly+: each group is a two-tier tree, and the nth spines of all groups are fully meshed.
/// The first function fills in `radix`, `groups` and `group_cables` where they are 0.
Shape complete_dragonfly(Shape shape, std::uint32_t chip_ports);
Graph make_dragonfly(Shape shape);

/// The switches of a generated tree's top tier, which come last in a graph of one plane.
std::uint32_t top_switches(const Graph& tree);

/// Two copies of a one-plane tree. In each plane, `cables` join their top switches round-robin.
Graph make_two_sites(const Graph& tree, std::uint32_t cables, std::uint32_t planes);
bool joins_sites(const Graph& graph, const Cable& cable);

}  // namespace weft::topology
