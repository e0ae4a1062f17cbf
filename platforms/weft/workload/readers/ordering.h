#pragma once

#include <functional>

#include "weft/workload/jobs/trace.h"

namespace weft::readers {

using Indices = std::vector<std::uint32_t>;

struct Ordering {
  Indices order;  ///< each item after those it waits for, and otherwise the lowest first
  Indices cycle;  ///< if there is no such order: each waits for the next, the last for the first
};

/// With `turns`, the item of the lowest turn goes first instead.
Ordering order_of(const std::vector<Indices>& waits_for, const Indices& turns = {});

/// "a waits for b, which waits for a".
std::string describe_cycle(const Indices& cycle,
                           const std::function<std::string(std::uint32_t)>& name);

/// Sorts steps as order_of() does. If they have a cycle, it returns that and leaves them alone.
Indices sort_steps(std::vector<workload::Step>& steps, const Indices& turns = {});

}  // namespace weft::readers
