#pragma once

#include "weft/switch/switch_counters.h"
#include "weft/switch/switch_site.h"

namespace weft {

StuckQueue describe_stuck(const SwitchParts& chip, std::uint16_t port, unsigned lane, Time now);

/// Finds queues that have been paused, and have sent nothing, for a whole period, and has them drop
/// everything for another.
///
/// It polls every half period, counted from time 0, so all switches' records show the same
/// instants. It does not run while its switch is empty.
class PfcWatchdog {
 public:
  static constexpr std::size_t kMaxRecords = 4096;

  /// `drop` empties a queue.
  PfcWatchdog(const SwitchParts& chip, std::function<void(std::uint16_t port, unsigned lane)> drop);

  void on_enqueue() { timer_.at_next_tick(interval_); }
  void on_sent(std::size_t port, unsigned lane) { ports_[port].sent |= lane_bit(lane); }
  bool drops(std::size_t port, unsigned lane) const {
    return has_lane(ports_[port].dropping[0] | ports_[port].dropping[1], lane);
  }

  /// The first queues to be seen stuck for half a period or more, oldest first.
  const std::vector<StuckQueue>& records() const { return records_; }

 private:
  struct Port {
    const LinkPort* link;
    LaneMask sent = 0;                   // since the last poll
    LaneMask blocked = 0;                // at the last poll
    LaneMask stuck = 0;                  // between the last two
    std::array<LaneMask, 2> dropping{};  // since the last poll, and the one before
  };

  void poll();
  bool inspect(Port& port);

  const SwitchParts& chip_;
  Timer timer_;
  Time interval_;
  std::vector<Port> ports_;
  std::function<void(std::uint16_t, unsigned)> drop_;
  std::vector<StuckQueue> records_;
};

}  // namespace weft
