#pragma once

#include <optional>
#include <vector>

#include "weft/core/fifo.h"
#include "weft/reduce/engine.h"
#include "weft/reduce/pending_result.h"

namespace weft {

/// The aggregation engine in C++. It gives the RTL's bits at the RTL's cycle, with no event for a
/// beat: a result may begin when the slowest path through the cascade allows, and the trees whose
/// results may begin take turns at the exit, a beat each.
class ModelEngine : public Engine {
 public:
  ModelEngine(const sc_core::sc_module_name& name, Domain& domain, const EngineConfig& config);

 private:
  struct Pending {
    std::int64_t earliest_cycle = 0;  // at which the result's first beat could leave
    std::uint32_t beats_left = 0;
    std::uint32_t operands_missing = 0;
    PendingResult value;
  };

  void accept(const Segment& operand, std::int64_t first_cycle) override;
  void schedule();
  void catch_up();
  const Pending* complete_oldest(std::uint32_t tree) const;
  std::optional<std::uint32_t> next_turn(std::int64_t cycle) const;

  Timer timer_;
  std::vector<Fifo<Pending>> pending_;  // for each tree
  std::int64_t exit_free_cycle_ = 0;
  std::uint32_t last_turn_;
};

}  // namespace weft
