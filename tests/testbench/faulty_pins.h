#pragma once

#include "testbench/program.h"
#include "weft/testbench/ports.h"

namespace weft::test {

/// What a fault may depend on.
struct PinHistory {
  std::uint64_t edges = 0;
  bool result_stalled = false;  ///< at the last edge
  bool driven = false;          ///< some operand is valid for the next edge
};

struct Fault {
  std::function<void(testbench::Outputs&, const PinHistory&)> alter = [](auto&, auto&) {};
  bool ignores_reset = false;
};

/// Real RTL, seen through a fault.
class FaultyPins : public EnginePins, public TracedPins {
 public:
  FaultyPins(std::uint32_t children, Fault fault)
      : pins_(design_of_sliced().make(children)), children_(children), fault_(std::move(fault)) {}

  bool operand_ready(std::uint32_t child, std::uint32_t /*tree*/) const override {
    return seen().operand_ready[child];
  }
  bool active() const override { return seen().active; }
  std::optional<Beat> result() const override {
    result_ = seen().result;
    if (!result_) return std::nullopt;
    return Beat{result_->header, std::uint32_t(result_->data.size()), result_->data.data(), 0, {},
                result_->status};
  }

  void reset() override {
    if (!fault_.ignores_reset) pins_->reset();
    history_.result_stalled = false;
  }
  void drive(std::uint32_t child, const Beat& beat) override {
    history_.driven = true;
    if (operand_ready(child, beat.tree)) pins_->drive(child, beat);
  }
  void set_result_ready(bool ready) override { pins_->set_result_ready(ready_ = ready); }
  void evaluate(bool) override {}
  void clock_edge() override {
    const bool offers = pins_->result().has_value();
    history_ = {.edges = history_.edges + 1, .result_stalled = offers && !ready_};
    pins_->clock_edge();
  }

 private:
  testbench::Outputs seen() const {
    testbench::Outputs outputs{.active = pins_->active()};
    for (std::uint32_t child = 0; child < children_; ++child) {
      outputs.operand_ready.push_back(pins_->operand_ready(child, 0));
    }
    if (const auto beat = pins_->result()) {
      outputs.result = {beat->header, {beat->data, beat->data + beat->bytes}, {}, beat->status};
    }
    fault_.alter(outputs, history_);
    return outputs;
  }

  std::unique_ptr<EnginePins> pins_;
  std::uint32_t children_;
  Fault fault_;
  PinHistory history_;
  bool ready_ = true;
  mutable std::optional<testbench::PortBeat> result_;
};

inline RtlDesign design_with(const Fault& fault) {
  RtlDesign design = design_of_sliced();
  design.trees = 1;
  design.make = [fault](std::uint32_t children) {
    return std::make_unique<FaultyPins>(children, fault);
  };
  return design;
}

}  // namespace weft::test
