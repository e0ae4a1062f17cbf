#pragma once

#include <algorithm>

#include "weft/core/clock.h"
#include "weft/switch/switch_config.h"

namespace weft {

/// The pipeline that a few ports share. It takes one packet a clock, and writes a limited number of
/// cells a clock into the buffer.
class IngressPipe {
 public:
  explicit IngressPipe(const SwitchConfig& config)
      : clock_(config.clock),
        cell_bytes_(config.cell),
        cells_per_clock_(config.cells_per_clock),
        ports_(config.ports_per_pipe) {}

  /// Books a packet that is ready at the clock edge `now`, and returns the edge at which it passes.
  Time admit(Time now, std::uint32_t bytes) {
    const std::uint32_t cells = (bytes + cell_bytes_ - 1) / cell_bytes_;
    // Cells of different ports interleave as they arrive, so a backlog of one packet for each port
    // is being written on time and delays nothing.
    slack_ = std::max(slack_, std::int64_t{cells} * ports_);
    const std::int64_t cycle = clock_.cycle_at(now);
    const std::int64_t drained = std::min(cycle - written_at_, backlog_) * cells_per_clock_;
    backlog_ = std::max<std::int64_t>(backlog_ - drained, 0) + cells;
    written_at_ = cycle;

    std::int64_t passes = std::max(cycle, next_free_cycle_);
    if (backlog_ > slack_)
      passes = std::max(passes, cycle + (backlog_ - slack_) / cells_per_clock_);
    next_free_cycle_ = passes + 1;
    wait_cycles_ += passes - cycle;
    ++packets_;
    cells_ += cells;
    return clock_.time_of(passes);
  }

  /// Summed over packets.
  std::uint64_t wait_cycles() const { return wait_cycles_; }

  /// The time spent taking packets or writing cells, whichever is longer.
  Time busy() const { return clock_.time_of(std::max(packets_, cells_ / cells_per_clock_)); }

 private:
  Clock clock_;
  std::uint32_t cell_bytes_;
  std::uint32_t cells_per_clock_;
  std::uint32_t ports_;
  std::int64_t next_free_cycle_ = 0;
  std::int64_t written_at_ = 0;
  std::int64_t backlog_ = 0;  // cells still to write at cycle written_at_
  std::int64_t slack_ = 0;
  std::uint64_t wait_cycles_ = 0;
  std::int64_t packets_ = 0;
  std::int64_t cells_ = 0;
};

}  // namespace weft
