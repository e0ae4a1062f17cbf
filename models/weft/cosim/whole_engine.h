#pragma once

#include <cstring>
#include "weft/cosim/verilated_block.h"

namespace weft {

/// A Verilated module with the ports of `reduce_engine`.
template <class Top, std::uint32_t kChildren, std::uint32_t kWidth>
class WholeEngine final : public EnginePins, public TracedPins {
 public:
  explicit WholeEngine(const TraceScope* scope = nullptr, const Strapping<Top>& strap = {})
      : own_context_(scope ? nullptr : std::make_unique<SingleThreadedContext>()),
        top_(scope ? &scope->context : own_context_.get(), scope ? scope->name.c_str() : "engine") {
    static_assert(sizeof top_.result_data_o == kWidth, "result_data_o is not WIDTH bytes wide");
    static_assert(sizeof top_.operand_data_i == kChildren * kWidth,
                  "operand_data_i is not CHILDREN x WIDTH bytes wide");
    static_assert(sizeof top_.operand_header_i == kChildren * sizeof(Beat::header),
                  "operand_header_i is not CHILDREN x 32 bits wide");
    if (scope) scope->add(top_);
    if (strap) strap(top_);
    top_.result_ready_i = 1;
    reset();
  }

#if VM_COVERAGE
  ~WholeEngine() override {
    VerilatedCovContext& counts = *top_.contextp()->coveragep();
    counts.forcePerInstance(true);
    counts.write((std::string(top_.modelName()) + ".dat").c_str());
  }
#endif

  void reset() override {
    drop_operands();
    pulse_reset(top_);
  }

  bool operand_ready(std::uint32_t child) const override {
    return (bytes_of(top_.operand_ready_o)[child / 8] >> child % 8 & 1) != 0;
  }

  void drive(std::uint32_t child, const Beat& beat) override {
    bytes_of(top_.operand_valid_i)[child / 8] |= static_cast<std::uint8_t>(1U << child % 8);
    std::memcpy(bytes_of(top_.operand_header_i) + child * sizeof beat.header, &beat.header,
                sizeof beat.header);
    std::memcpy(bytes_of(top_.operand_data_i) + child * kWidth, beat.data, beat.bytes);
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
    if (rises) drop_operands();
  }

 private:
  void drop_operands() {
    std::memset(bytes_of(top_.operand_valid_i), 0, sizeof top_.operand_valid_i);
  }

  std::unique_ptr<SingleThreadedContext> own_context_;
  mutable Top top_;
};

/// Gives a design one more fan-in.
template <class Top, std::uint32_t kChildren, std::uint32_t kWidth>
RtlDesign with_fan_in(RtlDesign design, const Strapping<Top>& strap = {}) {
  using Pins = WholeEngine<Top, kChildren, kWidth>;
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
