#pragma once

#include <functional>

#include "weft/input/input_error.h"
#include "weft/workload/jobs/trace.h"

/// What the steps of a trace wait for: earlier steps, and messages.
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

using Locate = std::function<Location(std::uint32_t rank, const workload::Step&)>;

/// Refuses a receive that no send can satisfy. Returns warnings of sends that nothing receives,
/// and of sizes that differ between the two ends.
std::vector<std::string> check_messages(const workload::Trace& trace, const Locate& locate);

}  // namespace weft::readers
