#pragma once

#include <algorithm>
#include <cmath>

#include "weft/core/clock.h"
#include "weft/switch/switch_config.h"
#include "weft/switch/switch_counters.h"

namespace weft {

/// The stages that a few ports share. They take packets at the rate of the slowest, and write a
/// limited number of cells a clock into the buffer.
class IngressPipe {
 public:
  explicit IngressPipe(const SwitchConfig& config)
      : clock_(config.clock),
        cells_per_clock_(config.cells_per_clock),
        ports_(config.ports_per_pipe),
        interval_(
            std::llround(kOneCycle / config.stages[config.stages.slowest_of_ingress()].rate)) {}

  /// Books a packet that is ready at the clock edge `now`, and returns the edge at which it passes.
  Time admit(Time now, std::uint32_t cells) {
    // Cells of different ports interleave as they arrive, so a backlog of one packet for each port
    // is being written on time and delays nothing.
    slack_ = std::max(slack_, std::int64_t{cells} * ports_);
    const std::int64_t cycle = clock_.cycle_at(now);
    const std::int64_t drained = std::min(cycle - written_at_, backlog_) * cells_per_clock_;
    backlog_ = std::max<std::int64_t>(backlog_ - drained, 0) + cells;
    written_at_ = cycle;

    free_at_ = std::max(free_at_, cycle * kOneCycle);
    std::int64_t passes = (free_at_ + kOneCycle - 1) / kOneCycle;
    stage_stall_ += passes - cycle;
    if (const std::int64_t excess = backlog_ - slack_; excess > 0) {
      if (const std::int64_t written = cycle + excess / cells_per_clock_; written > passes) {
        write_stall_ += written - passes;
        passes = written;
        free_at_ = passes * kOneCycle;
      }
    }
    free_at_ += interval_;
    ++packets_;
    cells_ += cells;
    return clock_.time_of(passes);
  }

  std::uint64_t packets() const { return packets_; }

  void add_to(PipelineCounters& counters) const {
    counters.ingress_stall += stage_stall_;
    counters.pipe_write_stall += write_stall_;
  }
  void add_to(SwitchTimes& times) const {
    times.ingress_pipe = std::max(times.ingress_pipe, clock_.time_of(packets_));
    times.pipe_writing = std::max(times.pipe_writing, clock_.time_of(cells_ / cells_per_clock_));
  }

 private:
  static constexpr std::int64_t kOneCycle = 1 << 16;  // a stage's rate need not divide the clock

  Clock clock_;
  std::uint32_t cells_per_clock_;
  std::uint32_t ports_;
  std::int64_t interval_;
  std::int64_t free_at_ = 0;
  std::int64_t written_at_ = 0;
  std::int64_t backlog_ = 0;  // cells still to write at cycle written_at_
  std::int64_t slack_ = 0;
  std::uint64_t stage_stall_ = 0;
  std::uint64_t write_stall_ = 0;
  std::int64_t packets_ = 0;
  std::int64_t cells_ = 0;
};

}  // namespace weft
