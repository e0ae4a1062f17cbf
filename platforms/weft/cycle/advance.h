#pragma once

#include "weft/cycle/platform.h"

namespace weft::cycle {

/// Runs a platform's kernel, together with those of any other processes.
class Advance {
 public:
  Advance(Platform& platform, const runtime::RunOptions& options);

  /// Runs every event before `end`, and leaves the platform fenced there.
  void until(Time end);

  /// Whether no process has an event left.
  bool has_drained();
  bool has_failed() const { return has_failed_; }

 private:
  using WallClock = std::chrono::steady_clock;

  void run_alone(Time end);
  void run_with_others(Time end, ProcessBoundary& boundary);
  Time next_event() const;
  bool is_report_due() const { return options_.on_progress && WallClock::now() >= next_report_; }
  void report_progress();

  Platform& platform_;
  const runtime::RunOptions& options_;
  KernelClock kernel_;
  WallClock::time_point next_report_;
  bool has_failed_ = false;
};

}  // namespace weft::cycle
