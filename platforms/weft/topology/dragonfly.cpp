#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/topology/clos.h"
#include "weft/topology/generators.h"

namespace weft::topology {
namespace {

/// The sizes that follow from a radix.
struct Layout {
  Layout(const Shape& shape, std::uint32_t ports)
      : radix(ports), down(ports_down(ports, shape.oversubscription)) {
    const std::uint64_t min_groups = std::min(shape.hosts, 3U);  // a detour needs a third
    groups = shape.groups != 0 ? shape.groups
                               : std::max(ceil_div(shape.hosts, down * (radix / 2)), min_groups);
    leaves = ceil_div(ceil_div(shape.hosts, groups), down);
    const std::uint64_t room = (radix - std::min(leaves, radix)) / (groups - 1);
    cables = shape.group_cables != 0
                 ? shape.group_cables
                 : std::max<std::uint64_t>(std::min(ceil_div(leaves, groups - 1), room), 1);
  }

  std::uint64_t spines() const { return radix - down; }
  std::uint64_t global_ports() const { return cables * (groups - 1); }
  std::uint64_t spine_ports() const { return leaves + global_ports(); }

  std::uint64_t radix;
  std::uint64_t down;
  std::uint64_t groups = 0;
  std::uint64_t leaves = 0;  // in the largest group
  std::uint64_t cables = 0;
};

/// The smallest radix that fits, or one a little larger if that fills every leaf. 0 if none fits.
std::uint32_t small_radix(const Shape& shape, std::uint32_t max) {
  std::uint32_t smallest = 0;
  for (const std::uint32_t radix : usable_radices(shape.oversubscription)) {
    if (radix > max || (smallest > 0 && radix >= 2 * smallest)) break;
    const Layout layout(shape, radix);
    if (layout.spine_ports() > radix || layout.leaves > radix / 2) continue;
    if (layout.groups * layout.leaves * layout.down == shape.hosts) return radix;
    if (smallest == 0) smallest = radix;
  }
  return smallest;
}

void join_groups(Graph& plane, const std::vector<std::uint32_t>& first_spines,
                 const Layout& layout) {
  for (std::uint32_t spine = 0; spine < layout.spines(); ++spine) {
    std::vector<std::uint32_t> mesh = first_spines;
    for (std::uint32_t& member : mesh) member += spine;
    for (std::size_t low = 0; low < mesh.size(); ++low) {
      for (std::size_t high = low + 1; high < mesh.size(); ++high) {
        for (std::uint64_t cable = 0; cable < layout.cables; ++cable)
          add_cable(plane, {NodeKind::Switch, mesh[low]}, {NodeKind::Switch, mesh[high]});
      }
    }
    // The order decides which turns are forbidden, so each mesh starts at another group.
    std::rotate(mesh.begin(), mesh.begin() + static_cast<std::ptrdiff_t>(spine % mesh.size()),
                mesh.end());
    plane.meshes.push_back(std::move(mesh));
  }
}

}  // namespace

Shape complete_dragonfly(Shape shape, std::uint32_t chip_ports) {
  if (shape.hosts < 2 || shape.groups == 1 || shape.hosts < shape.groups)
    throw ShapeError("hosts", "a dragonfly needs at least two groups, and a host in each");
  if (shape.radix == 0) shape.radix = small_radix(shape, chip_ports);
  if (shape.radix == 0) {
    // Groups of more than radix/2 leaves may still fit; if not, this radix explains why.
    const std::vector<std::uint32_t> radices = usable_radices(shape.oversubscription);
    const auto too_large = std::ranges::upper_bound(radices, chip_ports);
    shape.radix = too_large == radices.begin() ? radices.front() : too_large[-1];
  }
  require_split(shape);
  const Layout layout(shape, shape.radix);
  if (layout.spine_ports() > layout.radix) {
    const std::uint32_t enough = small_radix(shape, kMaxSwitchPorts);
    throw ShapeError(
        "hosts",
        fmt::format("{} in {} groups need spines of {}, {} to leaves and {} to other groups, and "
                    "the radix is {}{}",
                    count_of(shape.hosts, "host"), readable_count(layout.groups),
                    count_of(layout.spine_ports(), "port"), readable_count(layout.leaves),
                    readable_count(layout.global_ports()), layout.radix,
                    enough == 0 ? "" : fmt::format("; a radix of {} would fit", enough)));
  }
  shape.groups = static_cast<std::uint32_t>(layout.groups);
  shape.group_cables = static_cast<std::uint32_t>(layout.cables);
  return shape;
}

Graph make_dragonfly(Shape shape) {
  shape = complete_dragonfly(shape, kMaxSwitchPorts);
  const Layout layout(shape, shape.radix);
  const std::uint64_t spines = layout.groups * layout.spines();
  const std::uint64_t cables =
      shape.hosts + spines * layout.leaves + spines * layout.global_ports() / 2;
  if (const auto excess = excess_of((layout.groups * layout.leaves + spines) * shape.planes,
                                    cables * shape.planes)) {
    throw ShapeError("hosts", *excess + "; use fewer hosts, groups or planes, or another radix");
  }
  Graph plane;
  std::vector<std::uint32_t> first_spines;
  for (std::uint64_t group = 0; group < layout.groups; ++group) {
    const Clos pod{.hosts = ceil_div(shape.hosts - plane.hosts.size(), layout.groups - group),
                   .hosts_per_leaf = layout.down,
                   .leaves_per_pod = layout.leaves,
                   .spines_per_pod = layout.spines()};
    first_spines.push_back(append(plane, build_clos(pod), fmt::format("group{}/", group)) +
                           static_cast<std::uint32_t>(pod.leaves()));
  }
  join_groups(plane, first_spines, layout);
  return in_planes(plane, shape.planes);
}

}  // namespace weft::topology
