#pragma once

#include "weft/runtime/run_state.h"
#include "weft/switch/lookup/forwarding_table.h"

namespace weft::runtime {

/// Makes each switch's forwarding table (LFT), as a subnet manager would.
class Tables {
 public:
  explicit Tables(const RunState& run);

  ForwardingTable of(std::uint32_t chip, const topology::Routes& routes) const;

 private:
  std::shared_ptr<std::vector<ForwardingTable::Attachment>> attachments_;
  std::vector<decltype(ForwardingTable::exact_matches)> matches_;  // by switch
};

inline Seed seed_of_switch(const plan::Scenario& scenario, std::uint32_t chip) {
  return scenario.seed() / "switch" / chip;
}

}  // namespace weft::runtime
