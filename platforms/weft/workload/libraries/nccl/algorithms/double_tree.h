#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace weft::libraries::nccl {

/// One of two binary trees over the nodes. The inner nodes of either are leaves of the other.
struct NodeTree {
  NodeTree(std::uint32_t nodes, bool is_second) : parents(nodes), children(nodes) {
    const auto node_at = [&](std::uint32_t place) {
      return !is_second ? place : nodes % 2 == 0 ? nodes - 1 - place : (place + 1) % nodes;
    };
    root = node_at(0);
    for (std::uint32_t place = 1; place < nodes; ++place) {
      const std::uint32_t bit = place & -place;
      const std::uint32_t above = (place - bit) | 2 * bit;
      const std::uint32_t parent = node_at(above < nodes ? above : place - bit);
      parents[node_at(place)] = parent;
      children[parent].push_back(node_at(place));
    }
  }

  std::uint32_t root = 0;
  std::vector<std::optional<std::uint32_t>> parents;
  std::vector<std::vector<std::uint32_t>> children;
};

}  // namespace weft::libraries::nccl
