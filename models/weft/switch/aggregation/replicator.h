#pragma once

#include "weft/core/clock.h"
#include "weft/core/event_queue.h"
#include "weft/switch/egress/egress.h"

namespace weft {

/// Multicast. What goes down a tree is stored once, and this engine makes a queue entry for each
/// port, at a finite rate. Every copy is then read from the buffer like any other packet.
class Replicator {
 public:
  Replicator(Calendar& calendar, const SwitchConfig& config, Egress& egress)
      : clock_(config.clock),
        pacer_(to_ps(clock_.period()) / config.multicast_rate),
        waiting_(calendar, Phase::Software,
                 [&egress](Copy copy) { egress.emit(copy.port, std::move(copy.packet)); }),
        egress_(egress) {}

  void send(std::uint16_t port, PacketPtr packet) {
    const Time now = waiting_.now();
    const Time backlog = pacer_.add(now, 0) - now;
    pacer_.add(now, 1);
    if (backlog < clock_.period() && waiting_.empty()) return egress_.emit(port, std::move(packet));
    last_due_ = std::max(last_due_, now + clock_.time_of(clock_.cycle_at(backlog)));
    stall_ += last_due_ - now;
    waiting_.add(last_due_, {port, std::move(packet)});
  }

  std::uint64_t copies() const { return pacer_.items(); }
  Time busy() const { return pacer_.busy(); }
  Time stall() const { return stall_; }

 private:
  struct Copy {
    std::uint16_t port;
    PacketPtr packet;
  };

  Clock clock_;
  Pacer pacer_;
  EventQueue<Copy> waiting_;
  Egress& egress_;
  Time last_due_{0};
  Time stall_{0};
};

}  // namespace weft
