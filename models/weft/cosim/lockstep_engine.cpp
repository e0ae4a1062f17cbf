#include "weft/cosim/lockstep_engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "weft/reduce/exception_flags.h"
#include "weft/reduce/model_engine.h"

namespace weft {
namespace {

std::string element_text(std::span<const std::uint8_t> data, std::uint32_t offset, DataType type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &data[offset], size_of(type));
  return fmt::format("{:0{}x}", bits, 2 * size_of(type));
}

}  // namespace

LockstepEngine::LockstepEngine(const sc_core::sc_module_name& name, Domain& domain,
                               const EngineConfig& config, RtlOptions options, Compare compare)
    : Engine(name, domain, config),
      on_difference_(std::exchange(options.on_fault, [this](const auto& cause) { stop(cause); })),
      has_status_(options.design->ports.status),
      pending_(config.trees) {
  domain.stay_in_step();
  if (compare == Compare::Cycle) {
    rtl_domain_.emplace("rtl_domain").stay_in_step();
    model_.emplace("model", domain, config, factory_of<ModelEngine>(),
                   [this](std::int64_t cycle, const Segment& result) {
                     on_model_result({cycle, result});
                   });
  }
  rtl_.emplace("rtl", rtl_domain_ ? *rtl_domain_ : domain, config, factory_of<RtlEngine>(options),
               [this](std::int64_t cycle, const Segment& result) {
                 on_rtl_result({cycle, result});
               });
}

void LockstepEngine::accept(const Segment& operand, std::int64_t first_cycle) {
  if (stopped_) return;
  Fifo<PendingResult>& queue = pending_[operand.tree];
  const std::uint64_t position = operand.sequence - ledger(operand.tree).oldest();
  if (position == queue.size()) queue.push({});
  queue[position].add(operand, config().children);
  if (model_) model_->offer(operand, first_cycle);
  rtl_->offer(operand, first_cycle);
}

void LockstepEngine::on_rtl_result(const Outcome& rtl) {
  if (model_) return rtl_outcomes_.push(rtl);
  if (!stopped_) pass_on({rtl.cycle, pending_[rtl.result.tree].front().result()}, rtl.result);
}

void LockstepEngine::on_model_result(const Outcome& model) {
  if (stopped_) return;
  // The kernel may not have given the RTL its turn at this instant yet.
  rtl_domain_->calendar().run_before(clock().time_of(model.cycle) + 1_ps);
  if (rtl_outcomes_.empty() || rtl_outcomes_.front().cycle != model.cycle ||
      rtl_outcomes_.front().result.tree != model.result.tree) {
    return stop(difference_in_cycle(model));
  }
  pass_on(model, rtl_outcomes_.pop().result);
}

void LockstepEngine::pass_on(const Outcome& model, const Segment& from_rtl) {
  std::string difference = difference_in_bits(model, from_rtl);
  if (difference.empty()) difference = difference_in_status(model, from_rtl);
  if (!difference.empty()) return stop(difference);
  pending_[model.result.tree].pop();
  deliver(model.result);
}

std::string LockstepEngine::difference_in_cycle(const Outcome& model) {
  Calendar& calendar = rtl_domain_->calendar();
  while (true) {
    while (!rtl_outcomes_.empty() && rtl_outcomes_.front().result.tree != model.result.tree)
      rtl_outcomes_.pop();
    if (!rtl_outcomes_.empty() || calendar.next_event() == kNever) break;
    calendar.run_before(calendar.next_event() + 1_ps);  // to say how late it is
  }
  if (rtl_outcomes_.empty()) {
    return fmt::format("{}: the model's result ends here, and the RTL's does not come",
                       place(model.cycle, model.result));
  }
  const std::int64_t rtl_cycle = rtl_outcomes_.front().cycle;
  return fmt::format(
      "{}: the model's result ends at cycle {}, the RTL's at cycle {}; if its timing is its own, "
      "set reduction.compare: transaction",
      place(std::min(model.cycle, rtl_cycle), model.result), model.cycle, rtl_cycle);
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
  // Only Weft's timing for one tree says when the beats before the last left.
  const bool is_unbroken = model_ && config().trees == 1;
  const std::int64_t cycle =
      model.cycle - (is_unbroken ? config().beats(result.bytes) - 1 - beat : 0);
  std::string operands;
  for (const auto& operand : pending_[result.tree].front().operands())
    operands += " " + element_text(operand, offset, type);
  return fmt::format("{}, beat {}, lane {}: {} {} of{} is {} in the model, {} in the RTL",
                     place(cycle, result), beat, offset % config().width / size_of(type),
                     name_of(type), name_of(result.reduction.op), operands,
                     element_text(wanted, offset, type),
                     element_text(from_rtl.data.bytes(), offset, type));
}

std::string LockstepEngine::difference_in_status(const Outcome& model,
                                                 const Segment& from_rtl) const {
  if (!has_status_) return {};
  const Segment& result = model.result;
  // The sound beats of a segment in error may raise flags.
  const unsigned compared = result.error ? kCorrected | kUncorrectable : ~0U;
  unsigned wanted = result.status;
  if (result.data)
    wanted |= exception_flags(result.reduction, pending_[result.tree].front().operands());
  if (((wanted ^ from_rtl.status) & compared) == 0) return {};
  return fmt::format("{}: the status is {:05b} in the model, {:05b} in the RTL",
                     place(model.cycle, result), wanted & compared, from_rtl.status & compared);
}

std::string LockstepEngine::place(std::int64_t cycle, const Segment& result) const {
  const std::string tree = config().trees > 1 ? fmt::format(" of its tree {}", result.tree) : "";
  return fmt::format("at cycle {} ({} ps), slot {} (segment {}){}", cycle,
                     clock().time_of(cycle).count(), result.sequence % config().slots,
                     result.sequence, tree);
}

void LockstepEngine::stop(const std::string& difference) {
  if (std::exchange(stopped_, true)) return;
  if (!on_difference_) throw ProtocolError(fmt::format("{}: {}", name(), difference));
  on_difference_(difference);
}

}  // namespace weft
