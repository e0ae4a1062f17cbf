#include "weft/cosim/rtl_engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace weft {

RtlEngine::RtlEngine(const sc_core::sc_module_name& name, Domain& domain,
                     const EngineConfig& config, RtlOptions options)
    : Engine(name, domain, config),
      options_(std::move(options)),
      timer_(domain.calendar(), Phase::Engine, [this] { tick(); }),
      waiting_(config.children) {
  require_fit(*options_.design, config);
  collectors_.reserve(config.trees);
  for (std::uint32_t tree = 0; tree < config.trees; ++tree)
    collectors_.emplace_back(this->name(), ledger(tree), config.width);
  if (options_.waves == nullptr) return;
  domain.stay_in_step();
  twin_ = &options_.waves->add(*options_.design, config.children, options_.name_in_waves,
                               clock().period());
  if (config.trees > 1) twin_->share();
}

void RtlEngine::accept(const Segment& operand, std::int64_t first_cycle) {
  if (broken_) return;
  if (!pins_) {
    pins_ = options_.design->make(config().children);
    if (config().trees > 1) pins_->share();
  }
  Fifo<Operand>& queue = waiting_[operand.child];
  if (queue.empty()) timer_.no_later_than(clock().time_of(first_cycle));
  queue.push({operand, first_cycle});
}

void RtlEngine::tick() {
  const std::int64_t cycle = clock().cycle_at(timer_.now());
  const std::optional<Beat> leaving = pins_->result();
  const bool finished = leaving && collect(*leaving, cycle);
  drive_operands(cycle);
  pins_->clock_edge();
  if (twin_ != nullptr) twin_->clock_edge(timer_.now());
  ++rtl_cycles_;
  if (broken_) return;
  const bool now_empty = finished && slots_in_use() == 1;
  if (!now_empty) schedule_after(cycle);
  if (finished) deliver(collectors_[leaving->tree].take());
}

bool RtlEngine::collect(const Beat& beat, std::int64_t cycle) {
  last_beat_cycle_ = cycle;
  try {
    if (beat.tree >= collectors_.size())
      throw ProtocolError(fmt::format("{}: the RTL gave a result for an idle tree", name()));
    const bool ends_segment = collectors_[beat.tree].collect(beat);
    if (ends_segment && !has_every_operand(beat.tree)) {
      throw ProtocolError(fmt::format("{}: the RTL ended segment {} before it had every operand",
                                      name(), ledger(beat.tree).oldest()));
    }
    return ends_segment;
  } catch (const ProtocolError& error) {
    fault(cycle, error.what());
    return false;
  }
}

// Of the tree's oldest segment.
bool RtlEngine::has_every_operand(std::uint32_t tree) const {
  const SlotLedger& slots = ledger(tree);
  const auto still_sends = [&](const Fifo<Operand>& queue) {
    for (std::uint32_t index = 0; index < queue.size(); ++index) {
      const Segment& operand = queue[index].segment;
      if (operand.tree == tree) return operand.sequence == slots.oldest();
    }
    return false;
  };
  return slots.in_use() > 0 && slots[slots.oldest()].operands == config().children &&
         std::ranges::none_of(waiting_, still_sends);
}

void RtlEngine::fault(std::int64_t cycle, const std::string& cause) {
  if (!options_.on_fault) throw ProtocolError(cause);
  broken_ = true;
  options_.on_fault(fmt::format("at cycle {}, {}", cycle, cause));
}

void RtlEngine::drive_operands(std::int64_t cycle) {
  static constexpr std::array<std::uint8_t, kSlotBytes> kZeros{};
  for (std::uint32_t child = 0; child < waiting_.size(); ++child) {
    Fifo<Operand>& queue = waiting_[child];
    if (queue.empty() || queue.front().first_cycle > cycle) continue;
    Operand& operand = queue.front();
    const Segment& segment = operand.segment;
    if (!pins_->operand_ready(child, segment.tree)) continue;
    BeatHeader header =
        header_at(ledger(segment.tree), segment.sequence, operand.bytes_sent, config().width);
    header.error = segment.error;
    const bool is_damaged = operand.bytes_sent == segment.damaged_beat * config().width;
    const Beat beat{header.bits(), header.bytes,
                    segment.data ? &segment.data.bytes()[operand.bytes_sent] : kZeros.data(),
                    segment.tree, is_damaged ? segment.bit_errors : BitErrors{}};
    pins_->drive(child, beat);
    if (twin_ != nullptr) twin_->drive(timer_.now(), child, beat);
    last_beat_cycle_ = cycle;
    operand.bytes_sent += header.bytes;
    if (header.last) queue.pop();
  }
}

void RtlEngine::schedule_after(std::int64_t cycle) {
  if (pins_->active() && cycle - last_beat_cycle_ < config().latency(0) + kWatchdogCycles)
    return timer_.at(clock().time_of(cycle + 1));
  for (std::uint32_t child = 0; child < waiting_.size(); ++child) {
    const Fifo<Operand>& queue = waiting_[child];
    if (queue.empty() || !pins_->operand_ready(child, queue.front().segment.tree)) continue;
    timer_.no_later_than(clock().time_of(std::max(queue.front().first_cycle, cycle + 1)));
  }
  if (last_beat_cycle_ == cycle || timer_.due() != kNever) return;
  for (std::uint32_t tree = 0; tree < config().trees; ++tree) {
    if (!has_every_operand(tree)) continue;
    return fault(cycle, fmt::format("{}: segment {} has every operand, and no result comes", name(),
                                    ledger(tree).oldest()));
  }
}

}  // namespace weft
