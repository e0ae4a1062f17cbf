#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "weft/core/event_queue.h"
#include "weft/switch/lookup/forwarding_table.h"
#include "weft/switch/lookup/queue_grades.h"
#include "weft/switch/resilience/fault_protocol.h"

namespace weft {

/// Adaptive routing's notifications in a damaged fabric: how long the queues are behind each port,
/// on the way to each leaf.
///
/// Leaves that have lost different uplinks load the remaining downlinks unevenly, and no switch's
/// own queues show that until it is held back for every destination alike.
class RemoteQueues {
 public:
  /// `rates` are those of the ports.
  RemoteQueues(Calendar& calendar, const ForwardingTable& table, const QueueGrades& queues,
               const std::vector<Rate>& rates, Time interval, NotifyNeighbours notify);

  /// For each port that leads to a switch.
  void set_latency(std::uint16_t port, Time latency);
  void expect(const FaultNotification& report, Time time) {
    reports_.add_ranked(time, report.port, {report.port, report.waits});
  }
  void set_active(bool is_active) {
    is_active_ = is_active;
    wake();
  }
  bool is_active() const { return is_active_; }
  void on_enqueue() {
    if (is_active_) wake();
  }

  /// These are in units of the wait that should halve a port's share of the traffic.
  float beyond(std::uint16_t port, std::uint32_t leaf) const {
    return ports_[port].received ? (*ports_[port].received)[leaf] : 0;
  }
  float here(std::uint16_t port) const { return queued(port) + ports_[port].standing; }

  /// A random port among those of the lowest grade. The longer a port's standing queue and the
  /// queues behind it, the less likely it is to be considered.
  std::uint16_t pick(const Packet& packet, std::uint16_t group, RandomStream& random,
                     const std::function<std::uint8_t(std::uint16_t port)>& grade_of) const;

 private:
  using Report = std::shared_ptr<const std::vector<float>>;  // by leaf

  struct Port {
    Rate rate;
    float units_in_byte = 0;
    Report received;
    float standing = 0;  // the smoothed queue, which counts on top of the present one
  };

  void wake() { timer_.at_next_tick(interval_); }
  float queued(std::size_t port) const {
    return static_cast<float>(queues_.depth(port)) * ports_[port].units_in_byte;
  }
  void sample();
  void report();

  const ForwardingTable& table_;
  const QueueGrades& queues_;
  Time interval_;
  bool is_active_ = false;
  std::vector<Port> ports_;
  Report sent_;
  NotifyNeighbours notify_;
  Timer timer_;
  EventQueue<std::pair<std::uint16_t, Report>> reports_;
};

}  // namespace weft
