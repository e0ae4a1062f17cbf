#include "weft/cosim/lockstep_engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "weft/reduce/model_engine.h"

namespace weft {
namespace {

std::string element_text(const Payload& data, std::uint32_t offset, DataType type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, data.bytes().data() + offset, size_of(type));
  return fmt::format("{:0{}x}", bits, 2 * size_of(type));
}

}  // namespace

LockstepEngine::LockstepEngine(const sc_core::sc_module_name& name, Domain& domain,
                               const EngineConfig& config, RtlOptions options)
    : Engine(name, domain, config),
      on_difference_(std::exchange(options.on_fault, [this](const auto& cause) { stop(cause); })),
      model_("model", domain, config, factory_of<ModelEngine>(),
             [this](std::int64_t cycle, const Segment& result) {
               compare({cycle, result});
             }),
      rtl_("rtl", rtl_domain_, config, factory_of<RtlEngine>(options),
           [this](std::int64_t cycle, const Segment& result) {
             rtl_outcomes_.push({cycle, result});
           }) {
  domain.stay_in_step();
  rtl_domain_.stay_in_step();
}

void LockstepEngine::accept(const Segment& operand, std::int64_t first_cycle) {
  if (stopped_) return;
  const std::uint64_t position = operand.sequence - ledger().oldest();
  if (position == operands_.size()) operands_.push(std::vector<Payload>(config().children));
  operands_[position][operand.child] = operand.data;
  model_.offer(operand, first_cycle);
  rtl_.offer(operand, first_cycle);
}

void LockstepEngine::compare(const Outcome& model) {
  if (stopped_) return;
  // The kernel may not have given the RTL its turn at this instant yet.
  rtl_domain_.calendar().run_before(clock().time_of(model.cycle) + 1_ps);
  if (rtl_outcomes_.empty() || rtl_outcomes_.front().cycle != model.cycle)
    return stop(difference_in_cycle(model));
  const std::string difference = difference_in_bits(model, rtl_outcomes_.pop().result);
  if (!difference.empty()) return stop(difference);
  operands_.pop();
  deliver(model.result.data);
}

std::string LockstepEngine::difference_in_cycle(const Outcome& model) {
  Calendar& calendar = rtl_domain_.calendar();
  while (rtl_outcomes_.empty() && calendar.next_event() != kNever) {
    calendar.run_before(calendar.next_event() + 1_ps);  // to say how late it is
  }
  const std::uint64_t sequence = model.result.sequence;
  if (rtl_outcomes_.empty()) {
    return fmt::format("{}: the model's result ends here, and the RTL's does not come",
                       place(model.cycle, sequence));
  }
  const std::int64_t rtl_cycle = rtl_outcomes_.front().cycle;
  return fmt::format("{}: the model's result ends at cycle {}, the RTL's at cycle {}",
                     place(std::min(model.cycle, rtl_cycle), sequence), model.cycle, rtl_cycle);
}

std::string LockstepEngine::difference_in_bits(const Outcome& model,
                                               const Segment& from_rtl) const {
  const Segment& result = model.result;
  if (!result.data) return {};
  const std::span<const std::uint8_t> wanted = result.data.bytes();
  const auto wrong = std::mismatch(wanted.begin(), wanted.end(), from_rtl.data.bytes().begin());
  if (wrong.first == wanted.end()) return {};

  const DataType type = result.reduction.type;
  const auto element = static_cast<std::uint32_t>(wrong.first - wanted.begin()) / size_of(type);
  const std::uint32_t offset = element * size_of(type);
  const std::uint32_t beat = offset / config().width;
  const std::int64_t cycle = model.cycle - (config().beats(result.bytes) - 1 - beat);
  std::string operands;
  for (const Payload& operand : operands_[0]) operands += " " + element_text(operand, offset, type);
  return fmt::format("{}, beat {}, lane {}: {} {} of{} is {} in the model, {} in the RTL",
                     place(cycle, result.sequence), beat, offset % config().width / size_of(type),
                     name_of(type), name_of(result.reduction.op), operands,
                     element_text(result.data, offset, type),
                     element_text(from_rtl.data, offset, type));
}

std::string LockstepEngine::place(std::int64_t cycle, std::uint64_t sequence) const {
  return fmt::format("at cycle {} ({} ps), slot {} (segment {})", cycle,
                     clock().time_of(cycle).count(), sequence % config().slots, sequence);
}

void LockstepEngine::stop(const std::string& difference) {
  if (std::exchange(stopped_, true)) return;
  if (!on_difference_) throw ProtocolError(fmt::format("{}: {}", name(), difference));
  on_difference_(difference);
}

}  // namespace weft
