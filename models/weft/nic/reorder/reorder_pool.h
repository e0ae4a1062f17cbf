#pragma once

#include <memory>

#include "weft/core/event_queue.h"
#include "weft/nic/stage_counters.h"

namespace weft {

/// The bits of bitmap with which a NIC's connections track early packets. A packet that finds none
/// spills: it is noted in host memory, one at a time, and its connection's ACKs and CQEs wait.
class ReorderPool {
 public:
  /// What one connection has of it.
  struct Share {
    std::uint32_t bits = 0;  ///< for the packets that follow the expected one
    Time spilling_until{-1};
  };

  ReorderPool(Calendar& calendar, std::uint64_t bits, Time spill_time)
      : calendar_(calendar), bits_(bits), spill_time_(spill_time) {}

  /// Notes a packet that is `distance` ahead of the expected one.
  void track(Share& share, std::uint32_t distance);

  /// The expected packet has moved on by that many.
  void advance(Share& share, std::uint64_t packets) {
    const auto freed = static_cast<std::uint32_t>(std::min<std::uint64_t>(share.bits, packets));
    share.bits -= freed;
    used_ -= freed;
  }

  bool is_spilling(const Share& share) const { return share.spilling_until >= calendar_.now(); }
  void after_spills(const Share& share, std::function<void()> work);

  std::uint64_t watermark() const { return watermark_; }
  std::uint64_t spills() const { return spills_; }
  const WaitSum& waits() const { return waits_; }

 private:
  Calendar& calendar_;
  std::uint64_t bits_;
  Time spill_time_;
  std::uint64_t used_ = 0;
  std::uint64_t watermark_ = 0;
  std::uint64_t spills_ = 0;
  Time free_at_{0};
  WaitSum waits_;
  std::unique_ptr<EventQueue<std::function<void()>>> waiting_;  // most runs never need its timer
};

}  // namespace weft
