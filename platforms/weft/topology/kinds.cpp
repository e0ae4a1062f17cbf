#include "weft/topology/kinds.h"

#include <fmt/format.h>

namespace weft::topology {
namespace {

std::string radix_and_ratio(const Shape& shape) {
  return fmt::format(
      "radix {}{}", shape.radix,
      shape.oversubscription == 1 ? "" : fmt::format(", {}:1", shape.oversubscription));
}

Generated direct(Shape& shape, std::uint32_t /*chip_ports*/) {
  return {make_direct(shape.planes), "back to back"};
}

Generated star(Shape& shape, std::uint32_t /*chip_ports*/) {
  return {make_star(shape.hosts, shape.planes), "star"};
}

Generated fat_tree(Shape& shape, std::uint32_t chip_ports) {
  shape = complete(shape, chip_ports);
  return {make_fat_tree(shape),
          fmt::format("{}-tier fat tree of {}", shape.tiers, radix_and_ratio(shape))};
}

Generated rail_tree(Shape& shape, std::uint32_t chip_ports) {
  shape = complete(shape, chip_ports);
  return {make_fat_tree(shape), fmt::format("{}-tier {}-rail tree of {}", shape.tiers, shape.rails,
                                            radix_and_ratio(shape))};
}

Generated dragonfly(Shape& shape, std::uint32_t chip_ports) {
  shape = complete_dragonfly(shape, chip_ports);
  return {make_dragonfly(shape),
          fmt::format("dragonfly of {} groups and {}", shape.groups, radix_and_ratio(shape))};
}

}  // namespace

std::span<const Kind> kinds() {
  static const Kind table[] = {
      {.name = "direct",
       .noun = "a direct cable, which joins two hosts",
       .keys = {"planes"},
       .generate = direct,
       .fixed_hosts = 2,
       .is_tree = true},
      {.name = "star",
       .noun = "a star",
       .keys = {"hosts", "planes", "sites"},
       .generate = star,
       .is_tree = true},
      {.name = "fat-tree",
       .noun = "a fat tree",
       .keys = {"hosts", "tiers", "radix", "oversubscription", "planes", "sites"},
       .generate = fat_tree,
       .is_tree = true},
      {.name = "rail",
       .noun = "a rail topology",
       .keys = {"hosts", "tiers", "radix", "oversubscription", "planes", "rails", "sites"},
       .generate = rail_tree,
       .is_tree = true},
      {.name = "file",
       .noun = "a topology that a file describes",
       .keys = {"file", "name", "oversubscription"},
       .source_key = "topology.file"},
      {.name = "graph",
       .noun = "a listed graph",
       .keys = {"switches", "cables"},
       .source_key = "topology.switches"},
      {.name = "dragonfly",
       .noun = "a dragonfly",
       .keys = {"hosts", "radix", "oversubscription", "planes", "groups", "group_cables",
                "detours"},
       .generate = dragonfly,
       .is_deadlock_free = true},
  };
  return table;
}

const Kind* find_kind(std::string_view name) {
  const auto found = std::ranges::find(kinds(), name, &Kind::name);
  return found == kinds().end() ? nullptr : &*found;
}

void declare_shape(Parameters& parameters, Shape& shape) {
  parameters
      .count("topology.hosts", shape.hosts, {1, kMaxHosts},
             "Hosts of a generated topology, at all its sites")
      .without_default();
  parameters
      .count("topology.tiers", shape.tiers, {2, 3}, "Tiers of switches in a fat tree or on rails")
      .derived("the fewest that hold the hosts");
  parameters.count("topology.radix", shape.radix, {2, kMaxSwitchPorts}, "Ports that a leaf uses")
      .derived("a small one that holds the hosts; on rails, in as few leaves as the chip allows");
  parameters.number("topology.oversubscription", shape.oversubscription, {0.001, 4096},
                    "A leaf's ports down over its ports up");
  parameters.count("topology.planes", shape.planes, {1, kMaxHostPorts},
                   "Copies of the fabric; each host has a port on each, and stripes over them");
  parameters
      .count("topology.rails", shape.rails, {1, kMaxSwitchPorts},
             "Host h shares a leaf only with the hosts of rail h % rails")
      .derived("server.gpus if that is given and at most 16, or else 8");
  parameters
      .count("topology.groups", shape.groups, {2, kMaxSwitchPorts},
             "A dragonfly's groups, each of leaves and spines")
      .derived("the fewest that hold the hosts, and at least 3");
  parameters
      .count("topology.group_cables", shape.group_cables, {1, kMaxSwitchPorts},
             "Cables from a dragonfly's spine to its peer in each other group")
      .derived("as many in all as the spine has leaves, if the radix allows");
}

}  // namespace weft::topology
