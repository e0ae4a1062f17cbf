#include "weft/testbench/shared_traffic.h"

#include <algorithm>
#include <array>

#include "weft/reduce/engine_registers.h"
#include "weft/testbench/random_beats.h"

namespace weft::testbench {

SharedTraffic::SharedTraffic(Seed seed, const Shape& shape)
    : timing_(seed / "timing"),
      values_(seed / "values"),
      shape_(shape),
      inputs_{.operands = std::vector<SharedInputs::Offer>(shape.children)},
      trees_(shape.trees, {.sent = std::vector<std::size_t>(shape.children)}) {
  begin_phase();
}

void SharedTraffic::begin_phase() {
  constexpr std::array kRates = {0.0, 0.02, 0.3, 1.0, 1.0};
  for (Tree& tree : trees_) {
    tree.send_chance.assign(shape_.children, kRates[timing_.below(kRates.size())]);
    if (timing_.chance(0.2)) tree.send_chance[timing_.below(shape_.children)] = 0;
    const bool pauses = shape_.ports.pause && timing_.chance(0.4);
    tree.pause_chance = pauses ? kRates[timing_.below(kRates.size())] : 0;
    tree.idle_cycles = 0;
  }
  access_chance_ = shape_.ports.apb ? kRates[timing_.below(kRates.size())] : 0;
  cycles_left_ = 20 + timing_.below(2 * shape_.trees * (shape_.buffered_beats + shape_.timeout));
}

void SharedTraffic::finish() {
  finishing_ = true;
  quiet_cycles_ = 0;
  access_chance_ = 0;
  for (Tree& tree : trees_) tree.pause_chance = 0;
}

// A child that is refused turns to another tree, as it must if one is not to hold up the rest.
SharedInputs::Offer SharedTraffic::offer(std::uint32_t child) {
  const auto index = std::uint32_t(timing_.below(shape_.trees));
  Tree& tree = trees_[index];
  const bool begins_a_set = tree.sent[child] == tree.sets.size();
  if (finishing_ ? begins_a_set : !timing_.chance(tree.send_chance[child])) return {};
  if (begins_a_set) tree.sets.push_back(random_beats(values_, shape_));
  return {&tree.sets[tree.sent[child]][child], index};
}

Apb SharedTraffic::next_access() {
  constexpr std::array kCommon = {WEFT_ENGINE_CAPABILITIES, WEFT_ENGINE_CONTROL,
                                  WEFT_ENGINE_INTERRUPTS, WEFT_ENGINE_FLUSH};
  const auto tree = std::uint32_t(timing_.below(shape_.trees + 1));
  const std::array choices = {kCommon[timing_.below(kCommon.size())],
                              WEFT_ENGINE_STATUS(tree),
                              WEFT_ENGINE_STATUS(tree),
                              WEFT_ENGINE_BEATS(tree),
                              WEFT_ENGINE_CORRECTED(tree),
                              WEFT_ENGINE_UNCORRECTABLE(tree),
                              4 * std::uint32_t(timing_.below(1024))};
  // Between accesses, the rest of the port is another device's.
  Apb apb{.select = timing_.chance(access_chance_),
          .write = timing_.chance(0.5),
          .address = choices[timing_.below(choices.size())],
          .data = std::uint32_t(timing_.next())};
  apb.enable = !apb.select && timing_.chance(0.5);
  if (!apb.select) return apb;
  if (apb.address == WEFT_ENGINE_CONTROL) apb.data |= WEFT_ENGINE_CONTROL_SHARED;
  for (std::uint32_t index = 0; apb.address == WEFT_ENGINE_FLUSH && index < shape_.trees; ++index) {
    const bool is_safe = trees_[index].pause_chance == 1 && is_stalled(index) && cycles_left_ > 4;
    if (!is_safe) apb.data &= ~(1U << index);
  }
  return apb;
}

const SharedInputs& SharedTraffic::inputs() {
  for (std::uint32_t child = 0; child < shape_.children; ++child)
    inputs_.operands[child] = offer(child);
  inputs_.pause = 0;
  for (std::uint32_t tree = 0; tree < shape_.trees; ++tree)
    inputs_.pause |= timing_.chance(trees_[tree].pause_chance) ? 1U << tree : 0;
  // A design with a CONTROL register knows that it is shared, and so takes no notice of this.
  inputs_.result_ready = !shape_.ports.apb || timing_.chance(0.5);
  if (inputs_.apb.select && !inputs_.apb.enable) {
    inputs_.apb.enable = true;
  } else {
    inputs_.apb = next_access();
  }
  return inputs_;
}

void SharedTraffic::advance(const SharedOutputs& outputs) {
  ++quiet_cycles_;
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    if (outputs.taken[child]) ++trees_[inputs_.operands[child].tree].sent[child];
  }
  for (std::uint32_t index = 0; index < shape_.trees; ++index) {
    Tree& tree = trees_[index];
    tree.idle_cycles = outputs.result && outputs.tree == index ? 0 : tree.idle_cycles + 1;
    if (outputs.flushed >> index & 1) {
      tree.sets.clear();
      std::ranges::fill(tree.sent, 0);
    } else if (std::ranges::min(tree.sent) > 0) {
      tree.sets.pop_front();
      for (std::size_t& sent : tree.sent) --sent;
      quiet_cycles_ = 0;
    }
  }
  if (outputs.result) quiet_cycles_ = 0;
  if (!finishing_ && --cycles_left_ == 0) begin_phase();
}

}  // namespace weft::testbench
