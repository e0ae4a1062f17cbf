#pragma once

#include "weft/topology/routing/routes.h"

/// What is left of a graph when some of its cables are down.
namespace weft::topology {

/// Whether `routes`, without the cables that are down, still join every pair of leaves that
/// `healthy` joins and that is still physically connected.
bool routes_suffice(const Graph& graph, const Routes& healthy, const Routes& routes,
                    const DownCables& down);

/// A port is cut off if it is outside the largest connected component that is left of its plane.
struct CutOff {
  std::vector<std::uint32_t> hosts;   ///< on every port
  std::vector<std::uint32_t> partly;  ///< on some

  bool empty() const { return hosts.empty() && partly.empty(); }
  bool operator==(const CutOff&) const = default;
};
CutOff find_cut_off(const Graph& graph, const DownCables& down);

/// The cables of the network that port `plane` of each host leads into; none if there is no such
/// port, or if that network also takes other ports.
std::vector<std::uint32_t> cables_of_plane(const Graph& graph, std::uint32_t plane);

}  // namespace weft::topology
