#pragma once

#include <algorithm>
#include <vector>

#include "weft/switch/switch_config.h"

namespace weft {

/// The depth of each egress queue, and the coarse, late view of it that routing has.
///
/// Depths are sampled every interval and a sample takes effect at the next. No timer runs: samples
/// that are due are taken just before a depth changes or a grade is read.
class QueueGrades {
 public:
  QueueGrades(const GradeConfig& config, std::size_t ports)
      : config_(config), queues_(ports), earlier_(ports) {}

  void add(Time now, std::size_t port, std::uint32_t bytes) {
    catch_up(now);
    Queue& queue = queues_[port];
    queue.depth += bytes;
    queue.watermark = std::max(queue.watermark, queue.depth);
  }
  void remove(Time now, std::size_t port, std::uint32_t bytes) {
    catch_up(now);
    queues_[port].depth -= bytes;
  }
  void catch_up(Time now) {
    if (now >= next_sample_) sample(now);
  }

  /// Lower is emptier.
  std::uint8_t grade(std::size_t port) const { return queues_[port].visible; }
  std::uint8_t best_grade(const std::vector<std::uint16_t>& ports) const {
    std::uint8_t best = 0xff;
    for (const std::uint16_t port : ports) best = std::min(best, grade(port));
    return best;
  }

  /// Changes whenever any grade does.
  std::uint64_t version() const { return version_; }

  std::uint64_t depth(std::size_t port) const { return queues_[port].depth; }
  std::uint64_t watermark(std::size_t port) const {
    return std::max(queues_[port].watermark, earlier_[port].ever);
  }

  /// The deepest that any port's queues were since the last call.
  std::uint64_t take_recent_watermark();

  /// The same for one port, and independently.
  std::uint64_t take_recent_watermark(std::size_t port);

 private:
  struct Queue {
    std::uint64_t depth = 0;
    std::uint64_t watermark = 0;
    std::uint8_t sampled = 0;
    std::uint8_t visible = 0;
  };

  /// Watermarks from before a queue's own was last reset.
  struct Earlier {
    std::uint64_t ever = 0;
    std::uint64_t untaken_for_chip = 0;
    std::uint64_t untaken_for_port = 0;
  };

  void sample(Time now);
  Earlier& reset_watermark(std::size_t port);

  GradeConfig config_;
  Time next_sample_{0};
  std::uint64_t version_ = 1;
  std::vector<Queue> queues_;
  std::vector<Earlier> earlier_;
};

}  // namespace weft
