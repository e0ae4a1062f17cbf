#pragma once

#include "weft/plan/scenario.h"

namespace weft::plan {

class Resolver;

/// A switch has an engine for each aggregation tree through it.
struct EngineSite {
  std::uint32_t switch_index = 0;
  std::uint32_t tree = 0;
  std::uint32_t children = 0;
  std::uint32_t first_tree = 0;  ///< of those that share its engine
};

/// Tree by tree, with children before their parents.
std::vector<EngineSite> engine_sites(const Scenario& scenario);

/// Checks the engines against the scenario's aggregation trees, of which there is at least one.
void resolve_engines(Resolver& resolver);

}  // namespace weft::plan
