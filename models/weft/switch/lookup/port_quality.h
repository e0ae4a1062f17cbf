#pragma once

#include <functional>

#include "weft/core/calendar.h"
#include "weft/switch/lookup/forwarding_table.h"
#include "weft/switch/lookup/queue_grades.h"

namespace weft {

/// The quality of each port for dynamic load balancing, in eight bands of which 0 is the best: its
/// past load and its queue, smoothed and with equal weights. With global load balancing it is the
/// worse of that and what the next switch has reported for the leaf.
class PortQuality {
 public:
  static constexpr std::uint8_t kReportLane = 7;

  /// `send` puts a report on a port.
  PortQuality(Calendar& calendar, const BalancingConfig& config, const ForwardingTable& table,
              const QueueGrades& queues, const std::vector<Rate>& rates,
              std::function<void(std::uint16_t, PacketPtr)> send);

  std::uint8_t band(std::size_t port, std::uint32_t leaf) const {
    const Port& state = ports_[port];
    return state.remote ? std::max(state.band, state.remote.bytes()[leaf]) : state.band;
  }

  void on_sent(std::size_t port, std::uint32_t bytes) {
    ports_[port].sent += bytes;
    wake();
  }
  void on_report(std::size_t port, const Packet& report);

 private:
  struct Port {
    double capacity;  // in bytes, in an interval
    std::uint64_t sent = 0;
    double load = 0;
    double queue = 0;
    std::uint8_t band = 0;
    bool leads_to_switch = false;
    Payload remote;
  };

  void wake() { timer_.at_next_tick(config_.interval); }
  void sample();
  bool report();

  BalancingConfig config_;
  const ForwardingTable& table_;
  const QueueGrades& queues_;
  std::function<void(std::uint16_t, PacketPtr)> send_;
  std::vector<Port> ports_;
  std::vector<std::uint8_t> reported_;  // by leaf
  Time next_report_{0};
  Timer timer_;
};

}  // namespace weft
