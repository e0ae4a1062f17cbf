#pragma once

#include "weft/testbench/cover_group.h"
#include "weft/testbench/scoreboard.h"

namespace weft::testbench {

/// Functional coverage. It is sampled from the ports and from results that passed the scoreboard,
/// never from what the stimulus meant to do.
class Coverage {
 public:
  explicit Coverage(const Shape& shape);

  void sample_cycle(const Ports& ports, bool clock_stopped, const Scoreboard& scoreboard);
  void sample_transaction(const Transaction& transaction);

  /// Takes the state just before the reset.
  void sample_reset(const Ports& ports, const Scoreboard& scoreboard);

  /// Each as "group: bin".
  std::vector<std::string> missed() const;

  /// A line for each group, and with `every_bin` for each bin.
  std::string report(bool every_bin) const;

 private:
  std::vector<const CoverGroup*> groups() const;
  void sample_headers(const Transaction& transaction);
  void sample_arrivals(const std::vector<std::uint64_t>& arrivals);

  Shape shape_;
  CoverGroup reductions_{"type and operation"};
  CoverGroup lengths_{"beat length"};
  CoverGroup headers_{"header"};
  CoverGroup arrivals_{"arrival order"};
  CoverGroup flow_{"flow control"};
  CoverGroup resets_{"reset"};
  CoverGroup errors_{"bit errors"};
  std::vector<CoverGroup> values_;
  std::uint32_t results_in_a_row_ = 0;
  std::uint32_t stalls_in_a_row_ = 0;
};

}  // namespace weft::testbench
