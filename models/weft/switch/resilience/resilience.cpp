#include "weft/switch/resilience/resilience.h"

#include "weft/switch/egress/egress.h"
#include "weft/switch/lookup/lookup.h"

namespace weft {

Resilience::Resilience(const sc_core::sc_module_name& name, SwitchParts& chip, Domain& domain,
                       Lookup& lookup, Egress& egress)
    : sc_module(name), chip_(chip), domain_(domain), lookup_(lookup), egress_(egress) {
  tx.bind(*this);
  rx.bind(*this);
}

void Resilience::start_watchdog() {
  if (chip_.config.watchdog == 0_ps) return;
  watchdog_ = std::make_unique<PfcWatchdog>(chip_, [this](std::uint16_t port, unsigned lane) {
    ++chip_.counters.storms;
    egress_.drop_queue(port, lane, DropReason::Watchdog);
  });
}

FaultRecovery& Resilience::recover_by(RecoveryPlan plan) {
  const NotifyNeighbours notify = std::bind_front(&Resilience::notify_neighbours, this);
  if (plan.weighs) {
    remote_ = std::make_unique<RemoteQueues>(chip_.calendar, lookup_.table, lookup_.grades,
                                             chip_.port_rates(), plan.hop_time, notify);
    lookup_.start_routing(remote_.get());
  }
  recovery_ = std::make_unique<FaultRecovery>(chip_.calendar, std::move(plan), lookup_.table,
                                              chip_.ports.size(), remote_.get(), notify,
                                              std::bind_front(&Resilience::on_table_change, this));
  return *recovery_;
}

// Parallel cables share one binding, because a socket binds to each target only once. A direct
// binding takes effect at once, so the faults of time 0 can settle before elaboration ends.
void Resilience::join(std::uint16_t port, FaultTargetSocket& neighbour, std::uint16_t far_port) {
  tlm::tlm_fw_transport_if<FaultProtocol>& target = neighbour;
  std::uint16_t place = 0;
  while (place < tx.size() && tx[place] != &target) ++place;
  if (place == tx.size()) tx.bind(neighbour);
  domain_.stay_in_step_unless_safe(&target);
  cables_.push_back({port, far_port, place});
  recovery_->set_neighbour(port, place);
  if (remote_) remote_->set_latency(port, chip_.ports[port]->latency());
}

void Resilience::notify_neighbours(FaultNotification notification, FaultPhase phase, Time sent_at) {
  for (const Cable& cable : cables_) {
    notification.port = cable.far_port;
    sc_core::sc_time delay =
        domain_.kernel().delay_until(sent_at + chip_.ports[cable.port]->latency());
    tx[cable.neighbour]->nb_transport_fw(notification, phase, delay);
  }
}

tlm::tlm_sync_enum Resilience::nb_transport_fw(FaultNotification& notification, FaultPhase& phase,
                                               sc_core::sc_time& delay) {
  const Time time = domain_.kernel().instant(delay);
  if (phase == FaultPhase::QueueReport) {
    if (remote_) remote_->expect(notification, time);
  } else if (recovery_) {
    recovery_->expect(notification, phase, time);
  }
  return tlm::TLM_COMPLETED;
}

// Packets that were routed by two different sets of tables could deadlock. So a switch that stops
// forwarding drops what it has queued for other switches.
void Resilience::on_table_change(bool stopped) {
  lookup_.on_table_change(remote_.get());
  const ForwardingTable& table = lookup_.table;
  for (std::uint16_t port = 0; stopped && port < chip_.ports.size(); ++port) {
    const auto is_here = [&](const ForwardingTable::Attachment& host) {
      return host.leaf == table.own_leaf && host.port == port;
    };
    if (table.own_leaf != ForwardingTable::kNoLeaf &&
        std::ranges::any_of(*table.attachments, is_here))
      continue;
    for (unsigned lane = 0; lane < chip_.ports[port]->lanes(); ++lane)
      egress_.drop_queue(port, lane, DropReason::NoRoute);
  }
}

}  // namespace weft
