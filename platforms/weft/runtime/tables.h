#pragma once

#include "weft/runtime/run_state.h"
#include "weft/switch/lookup/forwarding_table.h"
#include "weft/switch/resilience/fault_recovery.h"

namespace weft::runtime {

/// Makes each switch's forwarding table (LFT), as a subnet manager would.
class Tables {
 public:
  explicit Tables(const RunState& run);

  ForwardingTable of(std::uint32_t chip, const topology::Routes& routes) const;

  /// By switch. Only those that are wanted get their new tables.
  std::vector<RecoveryPlan> recovery_plans(
      const plan::Scenario& scenario, const std::function<bool(std::uint32_t)>& is_wanted) const;

 private:
  std::shared_ptr<std::vector<ForwardingTable::Attachment>> attachments_;
  std::vector<decltype(ForwardingTable::exact_matches)> matches_;  // by switch
};

inline Seed seed_of_switch(const plan::Scenario& scenario, std::uint32_t chip) {
  return scenario.seed() / "switch" / chip;
}

}  // namespace weft::runtime
