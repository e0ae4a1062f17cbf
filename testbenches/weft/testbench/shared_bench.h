#pragma once

#include "weft/testbench/bench.h"
#include "weft/testbench/register_model.h"
#include "weft/testbench/shared_pin_model.h"

namespace weft::testbench {

struct SharedInputs {
  struct Offer {
    const PortBeat* beat = nullptr;  ///< null while the child offers nothing
    std::uint32_t tree = 0;
  };

  std::vector<Offer> operands;  ///< by child
  std::uint32_t pause = 0;      ///< a bit for each tree
  bool result_ready = true;
  Apb apb;
};

struct SharedOutputs {
  std::vector<bool> taken;  ///< by child
  std::optional<PortBeat> result;
  std::uint32_t tree = 0;     ///< of the result
  std::uint32_t flushed = 0;  ///< a bit for each tree whose operands this edge discarded
};

/// A design that several trees share, with a scoreboard for each. Calls may throw CheckFailure.
class SharedBench {
 public:
  SharedBench(const RtlDesign& design, std::uint32_t children, const BenchOptions& options);

  /// Applies the inputs for one cycle. The design gets no edge if its ports say that it needs none.
  SharedOutputs step(const SharedInputs& inputs);

  /// Resets the design, lets tree 0 use it alone for one set of beats, and shares it again.
  void reset(const std::vector<PortBeat>& beats);

  bool operand_ready(std::uint32_t child, std::uint32_t tree) const {
    return pins_->operand_ready(child, tree);
  }
  const Shape& shape() const { return shape_; }
  const Scoreboard& scoreboard(std::uint32_t tree) const { return scoreboards_[tree]; }
  std::uint64_t cycle() const { return cycle_; }

 private:
  void observe(std::uint32_t tree, const SharedInputs& inputs, const SharedOutputs& outputs);
  void follow_model(SharedPinModel& model, const SharedInputs& inputs,
                    const SharedOutputs& outputs);

  void start_checks();

  Shape shape_;
  EngineConfig config_;
  bool check_cycles_;
  std::unique_ptr<EnginePins> pins_;
  std::vector<Scoreboard> scoreboards_;
  std::vector<std::uint32_t> waits_;  // for each tree: cycles for which a result has been due
  std::optional<SharedPinModel> model_;
  std::optional<RegisterModel> registers_;
  std::uint32_t last_pause_ = 0;
  std::uint32_t active_alone_ = 0;
  std::uint64_t cycle_ = 0;
};

}  // namespace weft::testbench
