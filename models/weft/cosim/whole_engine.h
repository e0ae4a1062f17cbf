#pragma once

#include "weft/cosim/engine_ports.h"

namespace weft {

/// A Verilated module with the ports of `reduce_engine`, and any of `reduce_shared_engine`.
template <class Top, std::uint32_t kChildren, std::uint32_t kWidth, std::uint32_t kTrees>
class WholeEngine : public EnginePins, public TracedPins {
 public:
  explicit WholeEngine(const TraceScope* scope = nullptr, const Strapping<Top>& strap = {})
      : own_context_(scope ? nullptr : std::make_unique<SingleThreadedContext>()),
        top_(scope ? &scope->context : own_context_.get(), scope ? scope->name.c_str() : "engine") {
    static_assert(sizeof top_.result_data_o == kWidth, "result_data_o is not WIDTH bytes wide");
    static_assert(sizeof top_.operand_data_i == kChildren * kWidth,
                  "operand_data_i is not CHILDREN x WIDTH bytes wide");
    static_assert(sizeof top_.operand_header_i == kChildren * sizeof(Beat::header),
                  "operand_header_i is not CHILDREN x 32 bits wide");
    static_assert(8 * sizeof top_.operand_valid_i >= kChildren * kTrees,
                  "operand_valid_i is not CHILDREN x TREES bits wide");
    if (scope) scope->add(top_);
    if (strap) strap(top_);
    top_.result_ready_i = 1;
    reset();
  }

#if VM_COVERAGE
  ~WholeEngine() override {
    VerilatedCovContext& counts = *top_.contextp()->coveragep();
    counts.forcePerInstance(true);
    static int written = 0;  // a testbench may make several, one after another
    counts.write(
        (std::string(top_.modelName()) + "-" + std::to_string(written++) + ".dat").c_str());
  }
#endif

  void reset() override {
    drop_operands(top_);
    pulse_reset(top_);
  }

  bool operand_ready(std::uint32_t child, std::uint32_t tree) const override {
    return bit_of(top_.operand_ready_o, child * kTrees + tree);
  }

  void drive(std::uint32_t child, const Beat& beat) override {
    drive_operand(top_, child, kTrees, kWidth, beat);
  }

  std::optional<Beat> result() const override { return result_of(top_); }
  void set_result_ready(bool ready) override { top_.result_ready_i = ready; }
  bool active() const override {
    return top_.active_o || (top_.result_valid_o && top_.result_ready_i);
  }

  void clock_edge() override {
    evaluate(false);
    evaluate(true);
  }

  void evaluate(bool clock) override {
    const bool rises = clock && !top_.clk_i;
    evaluate_block(top_, clock);
    if (rises) drop_operands(top_);
  }

 protected:
  Top& control() const { return top_; }

 private:
  std::unique_ptr<SingleThreadedContext> own_context_;
  mutable Top top_;
};

/// Gives a design one more fan-in.
template <class Top, std::uint32_t kChildren, std::uint32_t kWidth, std::uint32_t kTrees = 1>
RtlDesign with_fan_in(RtlDesign design, const Strapping<Top>& strap = {}) {
  using Pins = WithControlPorts<WholeEngine<Top, kChildren, kWidth, kTrees>, Top>;
  design.ports = optional_ports_of<Top>();
  design.fan_ins.push_back(kChildren);
  design.make = [others = design.make,
                 strap](std::uint32_t children) -> std::unique_ptr<EnginePins> {
    if (children != kChildren) return others(children);
    return std::make_unique<Pins>(nullptr, strap);
  };
  design.make_traced = [others = design.make_traced, strap](
                           std::uint32_t children,
                           const TraceScope& scope) -> std::unique_ptr<TracedPins> {
    if (children != kChildren) return others(children, scope);
    return std::make_unique<Pins>(&scope, strap);
  };
  return design;
}

}  // namespace weft
