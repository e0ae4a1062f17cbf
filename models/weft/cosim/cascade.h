#pragma once

#include <deque>

#include <cstring>
#include "weft/cosim/verilated_block.h"

namespace weft {

/// An engine with its fan-in chosen at run time: a Verilated stage for each child and a Verilated
/// exit, wired together here. Only the blocks in which something moves are clocked.
///
/// That is exact because no output of a block depends combinationally on its handshake inputs.
template <class Stage, class Exit>
class Cascade final : public EnginePins, public TracedPins {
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
    reset();
  }

  void reset() override {
    for (Stage& stage : stages_) {
      stage.operand_valid_i = stage.upstream_valid_i = stage.downstream_ready_i = 0;
      pulse_reset(stage);
    }
    exit_.upstream_valid_i = 0;
    pulse_reset(exit_);
    moves_inside_ = false;
  }

  bool operand_ready(std::uint32_t child) const override { return stages_[child].operand_ready_o; }

  void drive(std::uint32_t child, const Beat& beat) override {
    Stage& stage = stages_[child];
    stage.operand_valid_i = 1;
    stage.operand_header_i = beat.header;
    std::memcpy(bytes_of(stage.operand_data_i), beat.data, beat.bytes);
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
      stage->operand_valid_i = 0;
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
      if (rises) stage.operand_valid_i = 0;
    }
    evaluate_block(exit_, clock);
  }

 private:
  static std::string name_in(const TraceScope* scope, const std::string& block) {
    return scope ? scope->name + "_" + block : block;
  }

  template <class Block>
  static void pass_beat(const Stage& upstream, Block& block) {
    block.upstream_header_i = upstream.downstream_header_o;
    block.upstream_data_i = upstream.downstream_data_o;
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

/// Completes a design from a module with the ports of `reduce_stage`. It has every fan-in.
template <class Stage, class Exit>
RtlDesign with_stages(RtlDesign design, const Strapping<Stage>& strap = {}) {
  using Pins = Cascade<Stage, Exit>;
  design.make = [strap](std::uint32_t children) {
    return std::make_unique<Pins>(children, nullptr, strap);
  };
  design.make_traced = [strap](std::uint32_t children, const TraceScope& scope) {
    return std::make_unique<Pins>(children, &scope, strap);
  };
  return design;
}

}  // namespace weft
