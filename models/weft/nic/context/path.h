#pragma once

#include <cmath>

#include "weft/congestion/congestion_control.h"
#include "weft/congestion/spraying.h"
#include "weft/core/fifo.h"
#include "weft/nic/scheduler/hold.h"

namespace weft {

class QueuePair;

struct Path;

/// What the paths to one peer have in common, if their transport gives them one congestion context
/// (CCC).
struct SharedCongestion {
  std::shared_ptr<CongestionControl> control;
  std::uint64_t bytes_in_flight = 0;
  Fifo<Path*> waiting;  ///< for room in its window
};

/// A connection's way through one plane, with its congestion control.
struct Path {
  QueuePair* pair = nullptr;
  std::uint8_t plane = 0;
  bool scheduled = false;
  bool masked = false;
  bool waits_in_share = false;
  std::shared_ptr<CongestionControl> control;  ///< absent without congestion control
  std::unique_ptr<Spraying> spraying;
  std::uint32_t packet_bytes = 0;  ///< of a full packet, without the gap

  SharedCongestion* share = nullptr;
  std::uint64_t counted = 0;  ///< of the share's bytes in flight

  // Sending.
  Time paced_from{0};  ///< the last packet's nominal start
  HoldTimes::Spell held;
  Time last_packet_time{0};   ///< at the line rate
  bool awaits_answer = true;  ///< the last packet asked for an ACK
  Time core_free_at{0};
  Time wake_at = kNever;
  Time probe_expiry = kNever;  ///< kNever while no probe is out
  std::uint32_t lost_probes = 0;

  // Receiving.
  Time next_cnp{0};
  bool owes_cnp = false;

  std::uint64_t others_in_flight() const {
    return share != nullptr ? share->bytes_in_flight - counted : 0;
  }
  void count_in_share(std::uint64_t bytes_in_flight) {
    share->bytes_in_flight = others_in_flight() + bytes_in_flight;
    counted = bytes_in_flight;
  }

  /// In packets.
  double window() const {
    if (!control) return std::numeric_limits<double>::infinity();
    return std::min(control->window(), std::floor(control->byte_window() / packet_bytes));
  }

  /// When the pace lets the next packet go.
  Time paced_until() const {
    if (!control || control->pace() >= 1) return paced_from;
    return paced_from + Time(static_cast<std::int64_t>(
                            static_cast<double>(last_packet_time.count()) / control->pace()));
  }
};

}  // namespace weft
