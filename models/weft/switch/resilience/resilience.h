#pragma once

#include "weft/switch/resilience/fault_recovery.h"
#include "weft/switch/resilience/pfc_watchdog.h"

namespace weft {

class Egress;
class Lookup;

/// Keeps a switch working when its fabric does not: the PFC watchdog, and routing around faults.
class Resilience final : public sc_core::sc_module,
                         public NonBlockingTarget<FaultProtocol>,
                         public NonBlockingInitiator<FaultProtocol>,
                         public RunAheadSafe {
 public:
  Resilience(const sc_core::sc_module_name& name, SwitchParts& chip, Domain& domain, Lookup& lookup,
             Egress& egress);

  // These are for before the simulation, in this order.
  void start_watchdog();
  FaultRecovery& recover_by(RecoveryPlan plan);

  /// Binds `tx` to the switch whose `far_port` is cabled to `port`.
  void join(std::uint16_t port, FaultTargetSocket& neighbour, std::uint16_t far_port);

  const PfcWatchdog* watchdog() const { return watchdog_.get(); }
  const FaultRecovery* recovery() const { return recovery_.get(); }

  bool is_dropping(std::uint16_t port, unsigned lane) const {
    return watchdog_ && watchdog_->drops(port, lane);
  }
  void on_enqueue() {
    if (watchdog_) watchdog_->on_enqueue();
    if (remote_) remote_->on_enqueue();
  }
  void on_transmit(std::uint16_t port, unsigned lane) {
    if (watchdog_) watchdog_->on_sent(port, lane);
  }

  tlm::tlm_sync_enum nb_transport_fw(FaultNotification& notification, FaultPhase& phase,
                                     sc_core::sc_time& delay) override;

  FaultInitiatorSocket tx{"tx"};
  FaultTargetSocket rx{"rx"};

 private:
  struct Cable {
    std::uint16_t port;
    std::uint16_t far_port;
    std::uint16_t neighbour;  // its place among the bindings of tx
  };

  tlm::tlm_sync_enum nb_transport_bw(FaultNotification& /*notification*/, FaultPhase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    throw ProtocolError("fault notifications have no backward path");
  }
  void notify_neighbours(FaultNotification notification, FaultPhase phase, Time sent_at);
  void on_table_change(bool stopped);

  std::unique_ptr<PfcWatchdog> watchdog_;
  std::unique_ptr<RemoteQueues> remote_;
  std::unique_ptr<FaultRecovery> recovery_;
  SwitchParts& chip_;
  Domain& domain_;
  Lookup& lookup_;
  Egress& egress_;
  std::vector<Cable> cables_;
};

}  // namespace weft
