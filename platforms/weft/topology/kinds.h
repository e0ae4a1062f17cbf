#pragma once

#include <algorithm>
#include <span>

#include "weft/core/parameters.h"
#include "weft/topology/generators.h"

namespace weft::topology {

struct Generated {
  Graph graph;
  std::string description;  ///< such as "2-tier fat tree of radix 16"
};

/// One value of topology.kind.
struct Kind {
  std::string_view name;
  std::string_view noun;  ///< what messages call it

  /// The keys under `topology.` that it takes. Those that only other kinds list are refused.
  std::vector<std::string_view> keys;

  /// Builds it for switches of `chip_ports`, and fills in the values that `shape` leaves open.
  /// Throws ShapeError. It is null if the user supplies the graph in `source_key`.
  Generated (*generate)(Shape& shape, std::uint32_t chip_ports) = nullptr;
  std::string_view source_key;  ///< giving this key implies the kind

  std::uint32_t fixed_hosts = 0;  ///< 0 if the user chooses how many
  bool is_tree = false;
  bool is_deadlock_free = is_tree;  ///< its shortest paths have no cyclic buffer dependency

  bool takes(std::string_view key) const { return std::ranges::count(keys, key) > 0; }
};

std::span<const Kind> kinds();

/// Null if there is none of that name.
const Kind* find_kind(std::string_view name);

/// Declares a key for each field.
void declare_shape(Parameters& parameters, Shape& shape);

}  // namespace weft::topology
