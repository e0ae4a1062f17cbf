#pragma once

#include <functional>

#include "weft/core/random.h"
#include "weft/topology/routing/routes.h"

namespace weft::topology {

/// Traffic between two connected host ports, which must stay on one path.
struct Demand {
  End from;
  End to;
  double bytes = 0;
};

/// The switch ports by which a demand leaves, up to the leaf of its destination.
using PlacedPath = std::vector<End>;

/// Places demands on the paths that the routes allow, so that cables are evenly loaded.
///
/// Each demand in turn takes the path that adds least to the sum of squared loads. Demands are then
/// moved one at a time by the same rule, with ties broken at random, until many passes bring no
/// gain.
///
/// Each in turn takes the path that adds least to the sum of squared loads. They are then moved one
/// at a time by the same rule, with ties broken at random, until that has long gained nothing.
std::vector<PlacedPath> place_demands(const Graph& graph, const Routes& routes,
                                      const std::vector<Demand>& demands,
                                      const std::function<Rate(const Cable&)>& rate_of, Seed seed);

}  // namespace weft::topology
