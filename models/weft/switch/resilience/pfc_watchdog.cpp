#include "weft/switch/resilience/pfc_watchdog.h"

#include <set>

#include "weft/switch/crossbar/crossbar_core.h"

namespace weft {

StuckQueue describe_stuck(const SwitchParts& chip, std::uint16_t port, unsigned lane, Time now) {
  std::set<std::uint16_t> ingress;
  for (const Packet& packet : chip.ports[port]->queue(lane)) {
    if (packet.holder <= 0xffff) ingress.insert(static_cast<std::uint16_t>(packet.holder));
  }
  if (chip.crossbar != nullptr)
    std::ranges::copy(chip.crossbar->waiting_for(port, lane),
                      std::inserter(ingress, ingress.end()));
  return {now, port, static_cast<std::uint8_t>(lane), {ingress.begin(), ingress.end()}};
}

PfcWatchdog::PfcWatchdog(const SwitchParts& chip, std::function<void(std::uint16_t, unsigned)> drop)
    : chip_(chip),
      timer_(chip.calendar, Phase::Timeout, [this] { poll(); }),
      interval_((chip.config.watchdog + 1_ps) / 2),
      drop_(std::move(drop)) {
  for (const auto& link : chip.ports) ports_.push_back({link.get()});
}

void PfcWatchdog::poll() {
  bool has_work = false;
  for (Port& port : ports_) has_work |= inspect(port);
  if (has_work) timer_.at_next_tick(interval_);
}

// Returns whether the port needs another poll.
bool PfcWatchdog::inspect(Port& port) {
  const LaneMask blocked = port.link->blocked();
  const LaneMask stuck =
      blocked & std::exchange(port.blocked, blocked) & ~std::exchange(port.sent, 0);
  const LaneMask storming = stuck & std::exchange(port.stuck, stuck);
  port.dropping = {storming, port.dropping[0]};
  bool has_work = (port.dropping[0] | port.dropping[1]) != 0;
  for (unsigned lane = 0; lane < port.link->lanes(); ++lane) {
    has_work |= !port.link->queue(lane).empty();
    if (has_lane(stuck, lane) && records_.size() < kMaxRecords) {
      records_.push_back(describe_stuck(chip_, port.link->index(), lane, timer_.now()));
      records_.back().dropped = has_lane(storming, lane);
    }
    if (has_lane(storming, lane)) drop_(port.link->index(), lane);
  }
  return has_work;
}

}  // namespace weft
