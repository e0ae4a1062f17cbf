#include "weft/topology/generators.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/topology/clos.h"

namespace weft::topology {
namespace {

void require_range(const std::string& key, std::uint32_t value, std::uint32_t min,
                   std::uint32_t max) {
  if (value >= min && value <= max) return;
  throw ShapeError(key, fmt::format("{} must be from {} to {}, not {}", key, min,
                                    readable_count(max), readable_count(value)));
}

std::uint64_t capacity(const Shape& shape, std::uint32_t tiers, std::uint32_t radix) {
  const std::uint64_t leaves = std::uint64_t{radix} * (tiers == 3 ? radix / 2 : 1);
  const std::uint64_t spare = leaves % shape.rails;  // too few for another leaf on every rail
  return (leaves - spare) * ports_down(radix, shape.oversubscription) + spare;
}

/// The smallest radix that leaves each rail on as few leaves as the chip can. 0 if none fits.
std::uint32_t rail_radix(const Shape& shape, std::uint32_t tiers, std::uint32_t max) {
  std::uint32_t best = 0;
  std::uint64_t min_leaves = kMaxHosts + 1;
  for (const std::uint32_t radix : usable_radices(shape.oversubscription)) {
    if (radix > max) break;
    const std::uint64_t leaves =
        ceil_div(ceil_div(shape.hosts, shape.rails), ports_down(radix, shape.oversubscription));
    if (capacity(shape, tiers, radix) < shape.hosts || leaves >= min_leaves) continue;
    best = radix;
    min_leaves = leaves;
  }
  return best;
}

/// The smallest radix that fits, or one a little larger if that fills every leaf. 0 if none fits.
std::uint32_t small_radix(const Shape& shape, std::uint32_t tiers, std::uint32_t max) {
  if (shape.rails > 1) return rail_radix(shape, tiers, max);
  std::uint32_t smallest = 0;
  for (const std::uint32_t radix : usable_radices(shape.oversubscription)) {
    if (radix > max || (smallest > 0 && radix >= 2 * smallest)) break;
    if (capacity(shape, tiers, radix) < shape.hosts) continue;
    const std::uint32_t down = ports_down(radix, shape.oversubscription);
    if (shape.hosts > down && shape.hosts % down == 0) return radix;
    if (smallest == 0) smallest = radix;
  }
  return smallest;
}

void require_room(const Shape& shape) {
  const double ratio = shape.oversubscription;
  const std::uint64_t room = capacity(shape, shape.tiers, shape.radix);
  if (shape.hosts <= room) return;
  std::vector<std::string> remedies;
  for (const std::uint32_t radix : usable_radices(ratio)) {
    if (capacity(shape, shape.tiers, radix) < shape.hosts) continue;
    remedies.push_back(fmt::format("a radix of {}", radix));
    break;
  }
  if (capacity(shape, 3, shape.radix) >= shape.hosts) remedies.emplace_back("3 tiers");
  if (remedies.empty()) remedies.emplace_back("more oversubscription");
  throw ShapeError("hosts", fmt::format("{} tiers of radix {} hold at most {}; {} need {}",
                                        shape.tiers, shape.radix, count_of(room, "host"),
                                        readable_count(shape.hosts), one_of(remedies)));
}

}  // namespace

Shape complete(Shape shape, std::uint32_t chip_ports) {
  require_range("hosts", shape.hosts, 1, kMaxHosts);
  require_range("rails", shape.rails, 1, kMaxSwitchPorts);
  if (shape.tiers != 0) require_range("tiers", shape.tiers, 2, 3);
  if (shape.radix != 0) {
    require_range("radix", shape.radix, 2, kMaxSwitchPorts);
    require_split(shape);
    const bool two_hold = capacity(shape, 2, shape.radix) >= shape.hosts;
    if (shape.tiers == 0) shape.tiers = two_hold ? 2 : 3;
    return shape;
  }
  if (shape.tiers == 0) shape.tiers = small_radix(shape, 2, chip_ports) > 0 ? 2 : 3;
  shape.radix = small_radix(shape, shape.tiers, chip_ports);
  if (shape.radix > 0) return shape;

  // Nothing fits the chip, so explain with the largest radix that it has room for.
  const std::vector<std::uint32_t> radices = usable_radices(shape.oversubscription);
  const auto too_large = std::ranges::upper_bound(radices, chip_ports);
  if (too_large != radices.begin()) {
    shape.radix = too_large[-1];
    require_room(shape);
  }
  throw ShapeError("oversubscription",
                   fmt::format("a ratio of {}:1 needs leaves of {} ports, and the chip has {}",
                               shape.oversubscription, radices.front(), chip_ports));
}

Graph make_direct(std::uint32_t planes) {
  require_range("planes", planes, 1, kMaxHostPorts);
  Graph graph = with_hosts(2);
  for (std::uint32_t plane = 0; plane < planes; ++plane)
    add_cable(graph, {NodeKind::Host, 0}, {NodeKind::Host, 1});
  return graph;
}

Graph make_star(std::uint32_t hosts, std::uint32_t planes) {
  if (hosts > kMaxSwitchPorts) {
    throw ShapeError("hosts",
                     fmt::format("a star holds at most {}; {} need a fat tree",
                                 count_of(kMaxSwitchPorts, "host"), readable_count(hosts)));
  }
  require_range("hosts", hosts, 1, kMaxSwitchPorts);
  require_range("planes", planes, 1, kMaxHostPorts);
  Graph plane = with_hosts(hosts);
  plane.switches.push_back({{"switch0"}});
  for (std::uint32_t host = 0; host < hosts; ++host)
    add_cable(plane, {NodeKind::Host, host}, {NodeKind::Switch, 0});
  return in_planes(plane, planes);
}

Graph make_fat_tree(const Shape& shape) {
  const Shape whole = complete(shape, kMaxSwitchPorts);
  require_range("planes", whole.planes, 1, kMaxHostPorts);
  require_room(whole);
  const std::uint32_t down = ports_down(whole.radix, whole.oversubscription);
  const Clos clos{.hosts = whole.hosts,
                  .hosts_per_leaf = down,
                  .leaves_per_pod = whole.tiers == 3 ? whole.radix / 2 : whole.radix,
                  .spines_per_pod = whole.radix - down,
                  .cores_per_spine = whole.tiers == 3 ? whole.radix / 2 : 0,
                  .planes = whole.planes,
                  .rails = whole.rails};
  if (const auto excess = excess_of(clos))
    throw ShapeError("hosts", *excess + "; use fewer hosts, planes or tiers, or another radix");
  return build_clos(clos);
}

}  // namespace weft::topology
