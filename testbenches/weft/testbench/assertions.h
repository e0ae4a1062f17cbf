#pragma once

#include "weft/testbench/scoreboard.h"

namespace weft::testbench {

/// The rules of the ports, which hold whatever is inside the design. Throws CheckFailure.
class Assertions {
 public:
  explicit Assertions(const Shape& shape);

  /// `scoreboard` has not seen this cycle yet.
  void observe(const Ports& ports, const Scoreboard& scoreboard);
  void reset();

 private:
  void check_against_last_cycle(const Ports& ports) const;
  void check_progress(const Ports& ports, const Scoreboard& scoreboard);

  /// Counts the cycles for which a condition has held, and says whether they are too many.
  bool times_out(std::uint32_t& cycles, bool holds) const;

  std::uint32_t timeout_;
  std::optional<Outputs> last_;  // none straight after a reset
  bool result_stalled_ = false;
  bool clock_could_stop_ = false;
  std::uint32_t result_late_ = 0;
  std::uint32_t active_alone_ = 0;
  std::vector<std::uint32_t> ready_late_;
};

}  // namespace weft::testbench
