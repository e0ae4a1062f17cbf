#include "weft/testbench/shared_bench.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::testbench {

SharedBench::SharedBench(const RtlDesign& design, std::uint32_t children,
                         const BenchOptions& options)
    : shape_(shape_of(design, children, options.timeout)),
      config_(config_of(design, children)),
      check_cycles_(options.check_cycles),
      pins_(design.make(children)) {
  pins_->share();
  start_checks();
}

void SharedBench::start_checks() {
  scoreboards_.assign(shape_.trees, Scoreboard(shape_));
  waits_.assign(shape_.trees, 0);
  if (check_cycles_) model_.emplace(shape_, config_);
  if (shape_.ports.apb) registers_.emplace(shape_);
}

void SharedBench::reset(const std::vector<PortBeat>& beats) {
  last_pause_ = 0;
  pins_->set_pause(0);
  pins_->set_apb({});
  pins_->reset();
  start_checks();
  if (!registers_) return;

  // The result stalls for a while, and must be counted once.
  for (std::uint32_t child = 0; child < shape_.children; ++child)
    pins_->drive(child, {beats[child].header, shape_.width, beats[child].data.data()});
  for (std::uint32_t cycle = 0; cycle < 2 * shape_.timeout; ++cycle) {
    const bool is_ready = cycle >= shape_.timeout;
    pins_->set_result_ready(is_ready);
    registers_->clock_edge({}, is_ready ? pins_->result() : std::nullopt);
    pins_->clock_edge();
  }
  pins_->share();
}

SharedOutputs SharedBench::step(const SharedInputs& inputs) {
  const std::optional<Beat> result = pins_->result();
  SharedOutputs outputs{.flushed = registers_ ? registers_->flush() : 0};
  if (result && result->tree >= shape_.trees)
    throw CheckFailure("unexpected result: result_valid_o names no tree");
  if (result) {
    outputs.result = port_beat(*result, shape_.width);
    outputs.tree = result->tree;
  }
  bool needs_clock = pins_->active() || result || inputs.apb.select || last_pause_ != inputs.pause;
  last_pause_ = inputs.pause;
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    const auto& [beat, tree] = inputs.operands[child];
    outputs.taken.push_back(beat != nullptr && pins_->operand_ready(child, tree));
    needs_clock = needs_clock || outputs.taken.back();
  }

  const bool is_quiet = !result && std::ranges::count(outputs.taken, true) == 0 && !outputs.flushed;
  active_alone_ = pins_->active() && is_quiet ? active_alone_ + 1 : 0;
  if (active_alone_ > shape_.timeout)
    throw CheckFailure(fmt::format("settles: active_o is high for {} idle cycles", shape_.timeout));

  for (std::uint32_t tree = 0; tree < shape_.trees; ++tree) observe(tree, inputs, outputs);
  if (model_) follow_model(*model_, inputs, outputs);
  if (registers_) {
    registers_->check(*pins_);
    registers_->clock_edge(inputs.apb, result);
  }
  ++cycle_;
  if (!needs_clock) return outputs;

  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    if (const auto& [beat, tree] = inputs.operands[child]; beat != nullptr)
      pins_->drive(child, {beat->header, shape_.width, beat->data.data(), tree, beat->bit_errors});
  }
  pins_->set_pause(inputs.pause);
  pins_->set_result_ready(inputs.result_ready);
  pins_->set_apb(inputs.apb);
  pins_->clock_edge();
  return outputs;
}

// Each tree sees the ports as if it had the engine to itself.
void SharedBench::observe(std::uint32_t tree, const SharedInputs& inputs,
                          const SharedOutputs& outputs) {
  Scoreboard& scoreboard = scoreboards_[tree];
  Ports ports{.out = {.operand_ready = outputs.taken}};
  for (const SharedInputs::Offer& offer : inputs.operands)
    ports.in.operands.push_back(offer.tree == tree ? offer.beat : nullptr);
  if (outputs.tree == tree) ports.out.result = outputs.result;

  const bool waits = scoreboard.result_owed() && !ports.out.result && !(inputs.pause >> tree & 1);
  waits_[tree] = waits ? waits_[tree] + 1 : 0;
  if (waits_[tree] > shape_.timeout + shape_.trees) {
    throw CheckFailure(fmt::format("held up: tree {} has every operand, and no result in {} cycles",
                                   tree, waits_[tree] - 1));
  }
  scoreboard.observe(ports, cycle_);
  if (outputs.flushed >> tree & 1) scoreboard.reset();
}

void SharedBench::follow_model(SharedPinModel& model, const SharedInputs& inputs,
                               const SharedOutputs& outputs) {
  const std::uint32_t valid = outputs.result ? 1U << outputs.tree : 0;
  if (valid != model.result_valid()) throw mistimed("result_valid_o", valid, model.result_valid());
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    for (std::uint32_t tree = 0; tree < shape_.trees; ++tree) {
      const bool ready = pins_->operand_ready(child, tree);
      if (ready != model.operand_ready(child, tree))
        throw mistimed(fmt::format("operand_ready_o[{}]", child * shape_.trees + tree), ready,
                       !ready);
    }
    if (outputs.taken[child]) model.enter(child, inputs.operands[child].tree);
  }
  model.clock_edge(inputs.pause, outputs.flushed);
}

}  // namespace weft::testbench
