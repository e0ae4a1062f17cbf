#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "weft/core/event_queue.h"
#include "weft/switch/resilience/remote_queues.h"

namespace weft {

/// The port faults that one switch will detect, and the tables that its manager will send. Both
/// lists are in order of time.
struct RecoveryPlan {
  struct PortEvent {
    Time at{0};
    std::uint16_t port = 0;
    Health health = kFullHealth;
  };
  struct Reroute {
    Time at{0};
    std::shared_ptr<const ForwardingTable> table;  ///< null stops forwarding, until the next
  };

  std::vector<PortEvent> ports;
  std::vector<Reroute> reroutes;
  Time hop_time{0};  ///< that a switch takes to pass a notification on
  bool weighs = false;
};

/// Keeps a switch's table to the ports that still lead somewhere, and tells its neighbours how much
/// is left of its paths to each leaf.
///
/// It only ever leaves out ports that the manager gave it. So no packet loops and no new cycle of
/// buffers forms, however far a notification has spread. A port with more capacity behind it than
/// others stands in its group several times, which weighs the choice of any policy.
class FaultRecovery {
 public:
  /// `on_change` follows each change of `table`, and is told whether forwarding has stopped.
  /// `remote` may be null, and is kept active for as long as the switch knows of damage.
  FaultRecovery(Calendar& calendar, RecoveryPlan plan, ForwardingTable& table, std::size_t ports,
                RemoteQueues* remote, NotifyNeighbours notify,
                std::function<void(bool stopped)> on_change);

  /// Ports that lead to the same switch get the same number, which is less than the count of ports.
  void set_neighbour(std::uint16_t port, std::uint16_t number) {
    ports_.at(port).neighbour = number;
  }
  void expect(const FaultNotification& notification, FaultPhase phase, Time time);

  /// Rebuilds the table, and returns whether the neighbours must be told. Before the simulation,
  /// all switches do so in rounds, and each that returned true then calls announce().
  bool update();
  void announce() { notify_neighbours(FaultPhase::InitialHealth); }

  Time last_change() const { return last_change_; }

 private:
  using PathHealth = std::shared_ptr<const std::vector<Health>>;  // by leaf; null if all is full

  struct Port {
    std::uint16_t neighbour = 0;
    Health health = kFullHealth;
    PathHealth beyond;  // as the neighbour last reported it
  };

  void follow_plan();
  void on_notification(const FaultNotification& notification);
  void notify_neighbours(FaultPhase phase) {
    notify_({.reroutes = reroutes_, .health = announced_}, phase, update_.now() + plan_.hop_time);
  }

  Health choose(const std::vector<std::uint16_t>& given, std::uint32_t leaf,
                std::vector<std::uint16_t>& chosen) const;
  void move_fixed_routes(ForwardingTable& table) const;

  RecoveryPlan plan_;
  std::size_t next_event_ = 0;
  std::size_t reroutes_ = 0;
  ForwardingTable& table_;
  std::shared_ptr<const ForwardingTable> given_;  // the manager's table
  bool is_new_table_ = false;
  std::vector<Port> ports_;
  RemoteQueues* remote_;
  PathHealth announced_;
  Time last_change_{0};
  NotifyNeighbours notify_;
  std::function<void(bool)> on_change_;
  Timer planned_;
  Timer update_;
  EventQueue<FaultNotification> notifications_;
};

}  // namespace weft
