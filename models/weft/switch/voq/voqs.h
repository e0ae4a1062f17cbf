#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "weft/core/event_queue.h"
#include "weft/core/fifo.h"
#include "weft/packet/packet_queue.h"
#include "weft/switch/voq/cell_parts.h"

namespace weft {

/// The ingress of a scheduled fabric: a virtual output queue (VOQ) for each destination port and
/// priority, which asks that port for credit, spills into the deep buffer while it waits, and cuts
/// packets into cells.
class Voqs {
 public:
  Voqs(const CellParts& parts, std::size_t fabric_ports);

  void add(PacketPtr packet);
  void on_credit(const Packet& credit);

  /// A group of cells has left one of the fabric's ports.
  void on_cells_sent(std::uint32_t bytes);

  std::uint64_t packets_held() const;

 private:
  struct Queue {
    Address destination = 0;
    Address reply_to = 0;
    std::uint8_t lane = 0;
    PacketQueue deep;  // older than all that is on the chip
    PacketQueue on_chip;
    std::uint64_t on_chip_bytes = 0;
    std::uint64_t added = 0;  // running totals: bytes on the wire, and then credits
    std::uint64_t sent = 0;
    std::uint64_t asked = 0;
    std::uint64_t given = 0;
    bool is_ready = false;
    bool is_spilling = false;
    bool is_watched = false;
    std::uint32_t timeouts = 0;  // in a row, without a credit
  };

  void update(Queue& queue);
  void request(const Queue& queue, bool again) const;
  void on_deadline(Queue& queue);
  void pump();
  void use_memory();
  void spill(Queue& queue);
  PacketPtr pop(Queue& queue);
  void send(Queue& queue);
  void cut_into_cells(PacketPtr packet);

  const CellParts& parts_;
  boost::unordered_flat_map<std::pair<Address, std::uint8_t>, std::unique_ptr<Queue>> queues_;
  std::vector<std::uint32_t> next_sequence_;  // by leaf
  Fifo<Queue*> ready_;
  Fifo<Queue*> reading_;
  Fifo<Queue*> spilling_;
  std::uint64_t in_fabric_ports_ = 0;
  std::uint64_t max_in_fabric_ports_;
  std::uint64_t deep_bytes_ = 0;
  Time memory_free_at_{0};
  Timer turn_;
  EventQueue<Queue*> deadlines_;
};

}  // namespace weft
