#pragma once

#include "weft/adapter/transfers.h"
#include "weft/driver/registers.h"

namespace weft {

using InterruptPort =
    sc_core::sc_port<sc_core::sc_signal_inout_if<bool>, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

/// Reports events to software: by MSI, which follows earlier DMA, or by a queue and a line.
class Interrupts {
 public:
  Interrupts(Calendar& calendar, Transfers& transfers, InterruptPort& line,
             AdapterCounters& counters)
      : transfers_(transfers),
        counters_(counters),
        drive_(calendar, Phase::Software, [this, &line] {
          if (line.size() > 0) line->write(!queue_.empty());
        }) {}

  void reset(std::uint64_t message_address) {
    message_address_ = message_address;
    queue_ = {};
    drive_.no_later_than(drive_.now());
  }

  void raise(weft_event kind, std::uint32_t handle) {
    ++counters_.interrupts;
    const std::uint32_t event = static_cast<std::uint32_t>(kind) << WEFT_EVENT_SHIFT | handle;
    if (message_address_ != 0) return transfers_.store(message_address_, &event, sizeof event, {});
    if (queue_.size() < kMaxQueued) queue_.push(event);
    drive_.no_later_than(drive_.now());
  }

  std::uint32_t oldest() const { return queue_.empty() ? 0 : queue_.front(); }
  void take() {
    if (!queue_.empty()) queue_.pop();
    drive_.no_later_than(drive_.now());
  }

 private:
  static constexpr std::uint32_t kMaxQueued = 4 * WEFT_MOST_HANDLES;

  Transfers& transfers_;
  AdapterCounters& counters_;
  std::uint64_t message_address_ = 0;
  Fifo<std::uint32_t> queue_;
  Timer drive_;  // so that the line has one writer
};

}  // namespace weft
