#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>

#include "weft/topology/routing/routes.h"

namespace weft::topology {

/// Finds the time of a route, which is that of the slowest path that the tables allow.
class RouteCosts {
 public:
  /// The time to cross a cable and the node at its far end.
  using Crossing = std::function<Time(const Cable&, const End& far_end)>;

  RouteCosts(const Graph& graph, const Routes& routes, Crossing crossing);

  /// Between two host ports that are connected.
  Time between(const End& from, const End& to);

  /// The largest time between any two host ports.
  Time longest();

 private:
  struct Exit {
    std::uint32_t to = 0;
    Time cost{};

    auto operator<=>(const Exit&) const = default;
  };
  struct Known {
    std::uint32_t leaf = kNoLeaf;
    Time cost{};
  };

  Time to_leaf(std::uint32_t start, std::uint32_t leaf);
  void evaluate(std::uint32_t at, std::uint32_t leaf);
  void find_like_groups();

  const Graph& graph_;
  const Routes& routes_;
  Crossing crossing_;
  std::vector<std::vector<Exit>> exits_;
  std::vector<Known> known_;  // by switch, for the last leaf that it was asked about
  std::vector<std::uint32_t> pending_;

  // Switches of one pod and tier have port groups with the same exits, and so share their costs.
  static constexpr std::uint32_t kUnlike = ~0U;
  std::vector<std::vector<std::uint32_t>> kind_of_group_;  // by switch
  using KindAndLeaf = std::pair<std::uint32_t, std::uint32_t>;
  boost::unordered_flat_map<KindAndLeaf, Time> shared_;
};

}  // namespace weft::topology
