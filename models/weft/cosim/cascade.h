#pragma once

#include <deque>

#include "weft/cosim/engine_ports.h"

namespace weft {

/// An engine with its fan-in chosen at run time: a Verilated stage for each child and a Verilated
/// exit, wired together here. Only the blocks in which something moves are clocked.
///
/// That is exact because no output of a block depends combinationally on its handshake inputs.
template <class Stage, class Exit>
class Cascade : public EnginePins, public TracedPins {
 public:
  explicit Cascade(std::uint32_t children, const TraceScope* scope = nullptr,
                   const Strapping<Stage>& strap = {})
      : own_context_(scope ? nullptr : std::make_unique<SingleThreadedContext>()),
        exit_(scope ? &scope->context : own_context_.get(), name_in(scope, "exit").c_str()) {
    for (std::uint32_t child = 0; child < children; ++child) {
      const std::string name = name_in(scope, "stage" + std::to_string(child));
      Stage& stage = stages_.emplace_back(exit_.contextp(), name.c_str());
      stage.first_i = child == 0;
      if (strap) strap(stage);
      if (scope) scope->add(stage);
    }
    if (scope) scope->add(exit_);
    exit_.result_ready_i = 1;
    Cascade::reset();
  }

  void reset() override {
    for (Stage& stage : stages_) {
      drop_operands(stage);
      stage.upstream_valid_i = stage.downstream_ready_i = 0;
      pulse_reset(stage);
    }
    exit_.upstream_valid_i = 0;
    pulse_reset(exit_);
    moves_inside_ = false;
  }

  bool operand_ready(std::uint32_t child, std::uint32_t tree) const override {
    return (stages_[child].operand_ready_o >> tree & 1) != 0;
  }

  void drive(std::uint32_t child, const Beat& beat) override {
    drive_operand(stages_[child], 0, 0, 0, beat);
  }

  std::optional<Beat> result() const override { return result_of(exit_); }
  void set_result_ready(bool ready) override { exit_.result_ready_i = ready; }
  bool active() const override { return moves_inside_ || result_leaves(); }

  // Going against the flow, each block sees its upstream neighbour as it was before the edge.
  void clock_edge() override {
    bool taken = advance(exit_, &stages_.back(), result_leaves());
    bool will_take = exit_.upstream_ready_o;
    moves_inside_ = exit_.active_o;

    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
      const auto upstream = std::next(stage);
      stage->downstream_ready_i = taken;
      taken = advance(*stage, upstream == stages_.rend() ? nullptr : &*upstream,
                      taken || stage->operand_valid_i);
      drop_operands(*stage);
      moves_inside_ = moves_inside_ || stage->active_o || (stage->downstream_valid_o && will_take);
      will_take = stage->upstream_ready_o;
    }
  }

  void evaluate(bool clock) override {
    const bool rises = clock && !exit_.clk_i;
    for (std::size_t child = 1; child < stages_.size(); ++child)
      wire(stages_[child - 1], stages_[child]);
    wire(stages_.back(), exit_);
    for (Stage& stage : stages_) {
      evaluate_block(stage, clock);
      if (rises) drop_operands(stage);
    }
    evaluate_block(exit_, clock);
  }

 protected:
  static std::string name_in(const TraceScope* scope, const std::string& block) {
    return scope ? scope->name + "_" + block : block;
  }

  Exit& exit() const { return exit_; }
  std::deque<Stage>& stages() { return stages_; }

 private:
  template <class Block>
  static void pass_beat(const Stage& upstream, Block& block) {
    block.upstream_header_i = upstream.downstream_header_o;
    block.upstream_data_i = upstream.downstream_data_o;
    if constexpr (requires { block.upstream_status_i; })
      block.upstream_status_i = upstream.downstream_status_o;
  }

  template <class Block>
  static void wire(Stage& upstream, Block& block) {
    upstream.downstream_ready_i = block.upstream_ready_o;
    block.upstream_valid_i = upstream.downstream_valid_o;
    pass_beat(upstream, block);
  }

  /// Clocks a block if that could change it, and says whether it took a beat from upstream.
  /// `upstream` must not have had this edge yet.
  template <class Block>
  static bool advance(Block& block, const Stage* upstream, bool other_handshake) {
    const bool takes =
        upstream != nullptr && upstream->downstream_valid_o && block.upstream_ready_o;
    if constexpr (requires { block.turn_i; }) other_handshake |= block.turn_i != 0;
    if constexpr (requires { block.start_i; })
      other_handshake |= (block.start_i | block.flush_i) != 0;
    if (!takes && !other_handshake && !block.active_o) return false;
    block.upstream_valid_i = takes;
    if (takes) pass_beat(*upstream, block);
    pulse_clock(block);
    return takes;
  }

  bool result_leaves() const { return exit_.result_valid_o && exit_.result_ready_i; }

  std::unique_ptr<SingleThreadedContext> own_context_;
  mutable Exit exit_;
  std::deque<Stage> stages_;
  bool moves_inside_ = false;
};

/// Completes a design from pins that take any fan-in.
template <class Pins, class... Extras>
RtlDesign with_every_fan_in(RtlDesign design, const Extras&... extras) {
  design.make = [=](std::uint32_t children) {
    return std::make_unique<Pins>(children, nullptr, extras...);
  };
  design.make_traced = [=](std::uint32_t children, const TraceScope& scope) {
    return std::make_unique<Pins>(children, &scope, extras...);
  };
  return design;
}

/// The same from a module with the ports of `reduce_stage`.
template <class Stage, class Exit>
RtlDesign with_stages(RtlDesign design, const Strapping<Stage>& strap = {}) {
  return with_every_fan_in<Cascade<Stage, Exit>>(std::move(design), strap);
}

}  // namespace weft
