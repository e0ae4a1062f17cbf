#pragma once

#include "weft/cosim/engine_pins.h"
#include "weft/reduce/pin_model.h"
#include "weft/testbench/assertions.h"
#include "weft/testbench/scoreboard.h"

namespace weft::testbench {

struct BenchOptions {
  bool check_cycles = true;   ///< against PinModel
  std::uint32_t timeout = 0;  ///< 0 derives it from the design's depth
};

EngineConfig config_of(const RtlDesign& design, std::uint32_t children);
Shape shape_of(const RtlDesign& design, std::uint32_t children, std::uint32_t timeout);
CheckFailure mistimed(std::string_view port, std::uint32_t level, std::uint32_t modelled);
PortBeat port_beat(const Beat& result, std::uint32_t width);

/// A design that serves one tree, with every checker on its ports. Calls may throw CheckFailure.
class Bench {
 public:
  Bench(const RtlDesign& design, std::uint32_t children, const BenchOptions& options);

  /// Applies the inputs for one cycle, and returns the transaction that it completes, if any.
  /// With `stop_idle_clock`, the design gets no edge if its ports say that it needs none.
  std::optional<Transaction> step(const Inputs& inputs, bool stop_idle_clock);
  void reset();

  const Shape& shape() const { return shape_; }
  const Scoreboard& scoreboard() const { return scoreboard_; }

  /// As they were in the last step.
  const Ports& ports() const { return ports_; }

  /// Steps completed, which is the number of the cycle in which a check has failed.
  std::uint64_t cycle() const { return cycle_; }

 private:
  Outputs sample() const;
  void follow_model(PinModel& model) const;
  void clock_design();

  Shape shape_;
  std::unique_ptr<EnginePins> pins_;
  Assertions assertions_;
  Scoreboard scoreboard_;
  std::optional<PinModel> model_;
  Ports ports_;
  std::uint64_t cycle_ = 0;
};

}  // namespace weft::testbench
