#pragma once

#include "weft/cosim/cascade.h"

namespace weft {

/// `reduce_shared_engine` with its fan-in chosen at run time: a cascade, and its control.
template <class Stage, class Exit, class Control>
class SharedCascade : public Cascade<Stage, Exit> {
  using Base = Cascade<Stage, Exit>;

 public:
  SharedCascade(std::uint32_t children, const TraceScope* scope)
      : Base(children, scope),
        control_(this->exit().contextp(), this->name_in(scope, "control").c_str()) {
    if (scope) scope->add(control_);
    pulse_reset(control_);
  }

  void reset() override {
    pulse_reset(control_);
    Base::reset();
    wire_control();
  }

  bool active() const override { return Base::active() || control_.active_o; }

  void clock_edge() override {
    wire_control();
    Base::clock_edge();
    pulse_clock(control_);
    wire_control();
  }

  void evaluate(bool clock) override {
    wire_control();
    Base::evaluate(clock);
    evaluate_block(control_, clock);
  }

 protected:
  Control& control() const { return control_; }

 private:
  void wire_control() {
    Exit& last = this->exit();
    if (std::exchange(last.shared_i, control_.shared_o) != control_.shared_o) last.eval();
    control_.result_valid_i = last.result_valid_o;
    control_.result_ready_i = last.result_ready_i;
    control_.result_error_i = (last.result_header_o & BeatHeader::kError) != 0;
    control_.result_status_i = last.result_status_o;
    control_.waiting_i = this->stages().front().waiting_o;
    for (const Stage& stage : this->stages()) control_.waiting_i &= stage.waiting_o;
    control_.eval();

    auto turn = control_.start_o;
    for (Stage& stage : this->stages()) {
      stage.shared_i = control_.shared_o;
      stage.flush_i = control_.flush_o;
      stage.start_i = control_.start_o;
      stage.turn_i = std::exchange(turn, stage.turn_o);
    }
    last.turn_i = turn;
  }

  mutable Control control_;
};

}  // namespace weft
