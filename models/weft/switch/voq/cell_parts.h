#pragma once

#include "weft/core/calendar.h"
#include "weft/switch/lookup/forwarding_table.h"
#include "weft/switch/switch_config.h"
#include "weft/switch/switch_counters.h"

namespace weft {

inline constexpr std::uint8_t kCellLane = 0;
inline constexpr std::uint8_t kCellControlLane = 7;

/// The rest of a leaf, as its VOQs, egress schedulers and reassembly see it.
class CellHost {
 public:
  /// Frees the buffer that a packet holds on the chip, if it holds any.
  virtual void release(Packet& packet) = 0;

  /// Towards the leaf of the packet's destination, which is another.
  virtual void send_to_fabric(PacketPtr packet) = 0;
  virtual void send_to_host(PacketPtr packet) = 0;

  /// Takes a request or a credit to its destination's leaf, which may be this one.
  virtual void send_control(PacketPtr packet) = 0;
  virtual std::uint64_t queued_bytes(std::uint16_t port, unsigned lane) const = 0;

  /// Marks a packet or stamps a probe, as one that leaves a queue of that depth.
  virtual void signal_congestion(Packet& packet, std::uint64_t depth) = 0;

 protected:
  ~CellHost() = default;
};

/// What those parts share.
struct CellParts {
  Calendar& calendar;
  const CellConfig& config;
  const ForwardingTable& table;
  CellHost& host;
  CellCounters& counters;

  PacketPtr make(Opcode opcode, Address source, Address destination, CellFields fields) const {
    PacketPtr packet = make_packet();
    packet->opcode = opcode;
    packet->source = source;
    packet->destination = destination;
    packet->cell = fields;
    packet->lane = kCellControlLane;
    packet->wire_bytes = static_cast<std::uint16_t>(config.header);
    ++counters.made;
    return packet;
  }
};

}  // namespace weft
