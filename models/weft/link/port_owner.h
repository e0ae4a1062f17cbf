#pragma once

#include "weft/packet/packet.h"

namespace weft {

class LinkPort;

/// What a chip still needs to know of a packet that it has handed to the next.
struct Departure {
  std::uint32_t holder = Packet::kNoHolder;
  std::uint32_t psn = 0;
  std::uint16_t wire_bytes = 0;
  std::uint8_t lane = 0;
  bool ack_request = false;
};

inline Departure departure_of(const Packet& packet) {
  return {packet.holder, packet.psn, packet.wire_bytes, packet.lane, packet.ack_request};
}

/// The chip behind a port.
class PortOwner {
 public:
  /// The port's head packet is due. The owner must take it or hold it.
  virtual void on_arrival(LinkPort& port) = 0;

  /// The last chance to change a header. `held_back` if flow control made the packet wait.
  /// Returns the time before which the chip cannot give the port its next packet.
  virtual Time on_transmit(LinkPort& /*port*/, Packet& /*packet*/, bool /*held_back*/) {
    return 0_ps;
  }

  /// A packet's last byte has left.
  virtual void on_departure(LinkPort& port, const Departure& departure) = 0;

 protected:
  ~PortOwner() = default;
};

}  // namespace weft
