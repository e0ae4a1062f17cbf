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
      waiting_(config.children),
      collector_(this->name(), ledger(), config.width) {
  require_fit(*options_.design, config);
  if (options_.waves == nullptr) return;
  domain.stay_in_step();
  twin_ = &options_.waves->add(*options_.design, config.children, options_.name_in_waves,
                               clock().period());
}

void RtlEngine::accept(const Segment& operand, std::int64_t first_cycle) {
  if (broken_) return;
  if (!pins_) pins_ = options_.design->make(config().children);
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
  const bool now_empty = finished && ledger().in_use() == 1;
  if (!now_empty) schedule_after(cycle);
  if (finished) deliver(collector_.take());
}

bool RtlEngine::collect(const Beat& beat, std::int64_t cycle) {
  last_beat_cycle_ = cycle;
  try {
    const bool ends_segment = collector_.collect(beat);
    const auto owes_oldest = [&](const Fifo<Operand>& queue) {
      return !queue.empty() && queue.front().segment.sequence == ledger().oldest();
    };
    if (ends_segment && (ledger()[ledger().oldest()].operands < config().children ||
                         std::ranges::any_of(waiting_, owes_oldest))) {
      throw ProtocolError(fmt::format("{}: the RTL ended segment {} before it had every operand",
                                      name(), ledger().oldest()));
    }
    return ends_segment;
  } catch (const ProtocolError& error) {
    if (!options_.on_fault) throw;
    broken_ = true;
    options_.on_fault(fmt::format("at cycle {}, {}", cycle, error.what()));
    return false;
  }
}

void RtlEngine::drive_operands(std::int64_t cycle) {
  static constexpr std::array<std::uint8_t, kSlotBytes> kZeros{};
  for (std::uint32_t child = 0; child < waiting_.size(); ++child) {
    Fifo<Operand>& queue = waiting_[child];
    if (queue.empty() || queue.front().first_cycle > cycle) continue;
    if (!pins_->operand_ready(child)) continue;
    Operand& operand = queue.front();
    const Payload& data = operand.segment.data;
    const BeatHeader header =
        header_at(ledger(), operand.segment.sequence, operand.bytes_sent, config().width);
    const Beat beat{header.bits(), header.bytes,
                    data ? data.bytes().data() + operand.bytes_sent : kZeros.data()};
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
    if (waiting_[child].empty() || !pins_->operand_ready(child)) continue;
    timer_.no_later_than(clock().time_of(std::max(waiting_[child].front().first_cycle, cycle + 1)));
  }
}

}  // namespace weft
