#pragma once

#include <deque>

#include "weft/core/event_queue.h"
#include "weft/switch/crossbar/crossbar.h"
#include "weft/switch/mmu/mmu.h"

namespace weft {

/// What takes packets from the inputs' memories to the ports' queues, if the buffer is not shared:
/// one crossbar, or a grid of tiles.
///
/// In the grid, each input has a bus along its row, with a buffer at every tile. The tile in the
/// output's column has a subswitch, which moves the packet to a column buffer at that output. The
/// output takes packets from the column buffers of all rows in turn.
class CrossbarCore final : public sc_core::sc_module {
 public:
  CrossbarCore(const sc_core::sc_module_name& name, SwitchParts& chip, const SwitchSite& site,
               Mmu& mmu);

  /// The packet already counts in the queue of its egress port.
  void receive(std::uint16_t ingress, std::uint16_t egress, PacketPtr packet);

  /// A port has taken a packet from its queue, and later has sent its last byte.
  void on_dequeue(std::uint16_t port, const Packet& packet);
  void on_departure(std::uint16_t port, const Departure& packet) {
    if (Mmu::has_crossed(packet)) holding_[port].end(chip_.calendar.now());
  }

  /// Takes out all that waits for a queue.
  PacketQueue flush(std::uint16_t port, unsigned lane);

  /// The ingress ports that have packets here for a queue.
  std::vector<std::uint16_t> waiting_for(std::uint16_t port, unsigned lane) const;
  std::uint64_t packets_held() const;

  Time waited() const;
  void add_policy_counters(OwnCounters& sums) const;
  void add_to(SwitchTimes& times, Time finish) const;

 private:
  void build_crossbar(const SwitchSite& site);
  void build_tiles(const SwitchSite& site);
  Departure leave_input(Transit& transit);
  void reach_port(Transit transit);
  void enqueue(Transit transit);
  bool is_tiled() const { return groups_ > 0; }

  // The crossbars of the grid, in the order of crossbars_.
  Crossbar& bus(std::size_t ingress) { return crossbars_[ingress]; }
  Crossbar& subswitch(std::size_t row, std::size_t column) {
    return crossbars_[holding_.size() + row * groups_ + column];
  }
  Crossbar& multiplexer(std::size_t egress) {
    return crossbars_[holding_.size() + std::size_t{groups_} * groups_ + egress];
  }

  SwitchParts& chip_;
  Mmu& mmu_;
  std::uint16_t radix_ = 0;   // of a subswitch
  std::uint16_t groups_ = 0;  // rows, and columns, of subswitches
  Rate rate_;                 // of a crossbar's ports
  std::deque<Crossbar> crossbars_;
  EventQueue<Transit> late_;
  std::vector<Overlap> holding_;  // by egress port: the time for which it had a packet anywhere
};

}  // namespace weft
