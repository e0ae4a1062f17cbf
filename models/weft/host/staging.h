#pragma once

#include "weft/core/event_queue.h"
#include "weft/host/host_config.h"

namespace weft {

/// One direction of a GPU's copy engine, which moves data between the GPU's memory and the host's.
class CopyEngine {
 public:
  CopyEngine(Calendar& calendar, const StagingConfig& config)
      : config_(config),
        done_(calendar, Phase::Software, [](const std::function<void()>& then) { then(); }) {}

  void copy(std::uint64_t bytes, std::function<void()> then) {
    const Time takes = config_.rate.time_for(bytes);
    busy_ += takes;
    free_at_ = std::max(free_at_, done_.now() + (bytes > 0 ? config_.latency : 0_ps)) + takes;
    done_.add(free_at_, std::move(then));
  }

  Time busy() const { return busy_; }

 private:
  StagingConfig config_;
  Time free_at_{0};
  Time busy_{0};
  EventQueue<std::function<void()>> done_;
};

}  // namespace weft
