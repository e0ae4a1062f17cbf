#include "weft/workload/readers/trigger_table.h"

#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft::readers {

std::uint32_t TriggerTable::use(const LineReader& line, std::string_view id) {
  const std::uint64_t number = line.count(id, "trigger id");
  if (number == 0) line.fail("a trigger's id must be above 0");
  const auto [entry, is_new] = index_of_id_.try_emplace(number, triggers_.size());
  if (is_new) triggers_.push_back({number, line.number()});
  if (triggers_.size() > workload::kMaxFlows)
    line.fail("more than {} triggers", workload::kMaxFlows);
  return entry->second;
}

void TriggerTable::define(const LineReader& line, const std::vector<std::string_view>& words) {
  const auto word_is = [&](std::size_t index, std::string_view keyword) {
    return index < words.size() && equal_ignoring_case(words[index], keyword);
  };
  const bool has_count = words.size() == 6 && word_is(4, "count");
  const bool is_barrier = word_is(3, "barrier");
  const bool is_other = word_is(3, "oneshot") || word_is(3, "multishot");
  if (!word_is(1, "id") ||
      !(is_barrier ? has_count : is_other && (has_count || words.size() == 4))) {
    line.fail("expected 'trigger id N' and then oneshot, multishot or 'barrier count C'");
  }
  Trigger& trigger = triggers_[use(line, words[2])];
  if (trigger.is_defined) line.fail("trigger {} is defined twice", trigger.id);
  trigger.is_defined = true;
  trigger.one_flow_a_signal = word_is(3, "multishot");
  ++defined_;
  if (!is_barrier) return;
  const std::uint64_t count = line.count(words[5], "count");
  if (count == 0 || count > 2 * workload::kMaxFlows)
    line.fail("a barrier's count must be 1 to {}", 2 * workload::kMaxFlows);
  trigger.signals = static_cast<std::uint32_t>(count);
}

std::optional<std::string> TriggerTable::resolve(const TextFile& file,
                                                 workload::Workload& work) const {
  for (const Trigger& trigger : triggers_) {
    if (!trigger.is_defined) {
      throw InputError(file.at(trigger.first_line), "trigger {} is used but never defined",
                       trigger.id);
    }
    work.trigger_ids.push_back(trigger.id);
  }
  std::vector<std::uint32_t> waiting(triggers_.size());
  std::vector<std::uint32_t> signalling(triggers_.size());
  for (const workload::Flow& flow : work.flows) {
    if (flow.signals_when_sent) ++signalling[*flow.signals_when_sent];
    if (flow.signals_when_received) ++signalling[*flow.signals_when_received];
  }
  std::optional<std::string> warning;
  for (workload::Flow& flow : work.flows) {
    if (!flow.gate) continue;
    const std::uint32_t index = flow.gate->trigger;
    const Trigger& trigger = triggers_[index];
    flow.gate->signals = trigger.one_flow_a_signal ? ++waiting[index] : trigger.signals;
    if (flow.gate->signals > signalling[index] && !warning) {
      warning =
          message_at(file.at(flow.line),
                     "this flow can never start: it needs {} of trigger {}, and the file gives {}",
                     count_of(flow.gate->signals, "signal"), trigger.id, signalling[index]);
    }
  }
  return warning;
}

}  // namespace weft::readers
