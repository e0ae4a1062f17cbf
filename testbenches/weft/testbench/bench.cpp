#include "weft/testbench/bench.h"

#include <fmt/format.h>

namespace weft::testbench {

EngineConfig config_of(const RtlDesign& design, std::uint32_t children) {
  return {.width = design.width,
          .depth = std::max(design.depth, 1U),
          .slots = design.slots,
          .children = children};
}

Shape shape_of(const RtlDesign& design, std::uint32_t children, std::uint32_t timeout) {
  constexpr std::uint32_t kWithoutDepth = 1000;
  const EngineConfig config = config_of(design, children);
  config.validate();
  // Time to cross the cascade and then to fill it from the far end, with some to spare.
  const auto derived =
      design.depth == 0 ? kWithoutDepth : std::uint32_t(3 * config.latency(0) + children);
  return {.children = children,
          .width = design.width,
          .buffered_beats = design.slots * (design.slot_bytes / design.width),
          .timeout = timeout != 0 ? timeout : derived,
          .trees = design.trees,
          .types = design.types,
          .ports = design.ports};
}

CheckFailure mistimed(std::string_view port, std::uint32_t level, std::uint32_t modelled) {
  return CheckFailure{fmt::format("cycle: {} is {:b}, and the C++ model of the pins has {:b}", port,
                                  level, modelled)};
}

PortBeat port_beat(const Beat& result, std::uint32_t width) {
  return {result.header, Bytes(result.data, result.data + width), {}, result.status};
}

Bench::Bench(const RtlDesign& design, std::uint32_t children, const BenchOptions& options)
    : shape_(shape_of(design, children, options.timeout)),
      pins_(design.make(children)),
      assertions_(shape_),
      scoreboard_(shape_) {
  if (options.check_cycles) model_.emplace(config_of(design, children), design.slot_bytes);
}

std::optional<Transaction> Bench::step(const Inputs& inputs, bool stop_idle_clock) {
  ports_.in = inputs;
  pins_->set_result_ready(inputs.result_ready);
  ports_.out = sample();
  assertions_.observe(ports_, scoreboard_);
  std::optional<Transaction> transaction = scoreboard_.observe(ports_, cycle_);
  if (model_) follow_model(*model_);
  if (!stop_idle_clock || !ports_.clock_may_stop()) clock_design();
  ++cycle_;
  return transaction;
}

void Bench::reset() {
  pins_->reset();
  assertions_.reset();
  scoreboard_.reset();
  if (model_) model_->reset();
}

Outputs Bench::sample() const {
  Outputs out{.operand_ready = std::vector<bool>(shape_.children), .active = pins_->active()};
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    out.operand_ready[child] = pins_->operand_ready(child, 0);
  }
  if (const std::optional<Beat> beat = pins_->result()) out.result = port_beat(*beat, shape_.width);
  return out;
}

// The model gets every clock edge, so a design that wrongly lets its clock stop falls behind it.
void Bench::follow_model(PinModel& model) const {
  const bool has_result = ports_.out.result.has_value();
  if (has_result != model.result_valid()) throw mistimed("result_valid_o", has_result, !has_result);
  std::vector<bool> valid(shape_.children);
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    const bool ready = ports_.out.operand_ready[child];
    if (ready != model.operand_ready(child)) {
      throw mistimed(fmt::format("operand_ready_o[{}]", child), ready, !ready);
    }
    valid[child] = ports_.offered(child);
  }
  model.clock_edge(valid, ports_.in.result_ready);
}

void Bench::clock_design() {
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    if (const PortBeat* beat = ports_.in.operands[child]) {
      pins_->drive(child, {beat->header, shape_.width, beat->data.data(), 0, beat->bit_errors});
    }
  }
  if (auto* half_periods = dynamic_cast<TracedPins*>(pins_.get())) {
    half_periods->evaluate(false);
    if (!sample().same_handshakes(ports_.out)) {
      throw CheckFailure("registered outputs: an output followed an input without a clock edge");
    }
  }
  pins_->clock_edge();
}

}  // namespace weft::testbench
