#pragma once

#include "weft/cosim/inner_engine.h"
#include "weft/cosim/rtl_engine.h"
#include "weft/reduce/pending_result.h"

namespace weft {

enum class Compare : std::uint8_t {
  Cycle,       ///< the C++ engine runs beside the RTL, and each result must leave both at one edge
  Transaction  ///< the RTL sets the pace, and each result must be right whenever it leaves
};

/// Runs the RTL, and compares each of its results with the model's.
///
/// By cycle, the RTL has a domain of its own, so that only one timer joins the owner's calendar.
/// The owner stays in step with the kernel, so that the first difference found in a fabric is also
/// the earliest.
class LockstepEngine : public Engine {
 public:
  /// The first difference goes to `options.on_fault`, and then the engine does nothing more.
  /// Without that, it throws ProtocolError.
  LockstepEngine(const sc_core::sc_module_name& name, Domain& domain, const EngineConfig& config,
                 RtlOptions options, Compare compare = Compare::Cycle);

  std::uint64_t rtl_cycles() const override { return rtl_->rtl_cycles(); }

 private:
  struct Outcome {
    std::int64_t cycle = 0;
    Segment result;
  };

  void accept(const Segment& operand, std::int64_t first_cycle) override;
  void on_model_result(const Outcome& model);
  void on_rtl_result(const Outcome& rtl);
  void pass_on(const Outcome& model, const Segment& from_rtl);
  std::string difference_in_cycle(const Outcome& model);
  std::string difference_in_bits(const Outcome& model, const Segment& from_rtl) const;
  std::string difference_in_status(const Outcome& model, const Segment& from_rtl) const;
  std::string place(std::int64_t cycle, const Segment& result) const;
  void stop(const std::string& difference);

  std::function<void(const std::string&)> on_difference_;
  bool has_status_;
  std::optional<Domain> rtl_domain_;  // these two only by cycle
  std::optional<InnerEngine> model_;
  std::optional<InnerEngine> rtl_;
  std::vector<Fifo<PendingResult>> pending_;  // for each tree
  Fifo<Outcome> rtl_outcomes_;                // not yet compared
  bool stopped_ = false;
};

}  // namespace weft
