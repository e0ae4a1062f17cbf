#include "weft/testbench/assertions.h"

#include <fmt/format.h>

namespace weft::testbench {

Assertions::Assertions(const Shape& shape) : timeout_(shape.timeout), ready_late_(shape.children) {}

void Assertions::reset() {
  *this = Assertions({.children = std::uint32_t(ready_late_.size()), .timeout = timeout_});
}

void Assertions::observe(const Ports& ports, const Scoreboard& scoreboard) {
  check_against_last_cycle(ports);
  check_progress(ports, scoreboard);
  last_ = ports.out;
  result_stalled_ = ports.result_stalls();
  clock_could_stop_ = ports.clock_may_stop();
}

void Assertions::check_against_last_cycle(const Ports& ports) const {
  const Outputs& outputs = ports.out;
  if (!last_) {
    if (outputs.result) throw CheckFailure("reset: result_valid_o is high after a reset");
    return;
  }
  if (result_stalled_ && !outputs.result) {
    throw CheckFailure("valid held: result_valid_o fell before the result was taken");
  }
  if (result_stalled_ && outputs.result != last_->result) {
    throw CheckFailure("beat held: the result changed before it was taken");
  }
  const bool wakes = outputs.active && !ports.result_moves();
  if (clock_could_stop_ && (wakes || !outputs.same_handshakes(*last_))) {
    throw CheckFailure("inactive: an output changed although active_o was low and no beat moved");
  }
}

bool Assertions::times_out(std::uint32_t& cycles, bool holds) const {
  cycles = holds ? cycles + 1 : 0;
  return cycles > timeout_;
}

void Assertions::check_progress(const Ports& ports, const Scoreboard& scoreboard) {
  if (times_out(result_late_, scoreboard.result_owed() && !ports.out.result)) {
    throw CheckFailure(
        fmt::format("result due: every child has sent, and nothing came in {} cycles", timeout_));
  }
  for (std::uint32_t child = 0; child < ports.children(); ++child) {
    const bool refuses = scoreboard.waiting(child) == 0 && !ports.out.operand_ready[child];
    if (times_out(ready_late_[child], refuses)) {
      throw CheckFailure(
          fmt::format("ready due: child {} has no beat inside, and was not ready for {} cycles",
                      child, timeout_));
    }
  }
  if (times_out(active_alone_, ports.out.active && !ports.any_beat_moves())) {
    throw CheckFailure(
        fmt::format("settles: active_o is still high {} cycles after a beat moved", timeout_));
  }
}

}  // namespace weft::testbench
