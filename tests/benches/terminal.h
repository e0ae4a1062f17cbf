#pragma once

#include <vector>

#include "weft/core/event_queue.h"
#include "weft/link/link_port.h"
#include "weft/switch/egress/egress_queues.h"

namespace weft {

/// The least that a user can put behind a port: it sends on a schedule and records what arrives.
class Terminal : public sc_core::sc_module, private PortOwner {
  Domain& domain_;

 public:
  /// Acts on a packet at the picosecond of its last byte.
  Terminal(const sc_core::sc_module_name& name, Domain& domain, const PortConfig& config)
      : sc_module(name),
        domain_(domain),
        port("port", domain, *this, 0, config, {Clock({kPicosPerSecond}), 0_ps, true},
             std::make_unique<EgressQueues>(config, domain.calendar())),
        sends_(domain.calendar(), Phase::Software,
               [this](const Packet& packet) {
                 PacketPtr copy = make_packet();
                 *copy = packet;
                 port.send(std::move(copy));
               }),
        releases_(domain.calendar(), Phase::Software,
                  [this](const Packet& packet) { port.release(packet.lane, packet.wire_bytes); }) {}

  Time now() const { return domain_.now(); }
  void send_at(Time time, const Packet& packet, int copies = 1) {
    for (int copy = 0; copy < copies; ++copy) sends_.add(time, packet);
  }

  LinkPort port;
  std::vector<Packet> received;
  std::function<void(const Packet&)> on_packet = [](const Packet&) {};

  /// How long a packet of each lane stays in the receive buffer; kNever for good.
  std::array<Time, kMaxLanes> hold{};

 private:
  void on_arrival(LinkPort& /*port*/) override {
    const PacketPtr packet = port.take();
    if (!packet) return;
    received.push_back(*packet);
    if (hold[packet->lane] != kNever) releases_.add(now() + hold[packet->lane], *packet);
    on_packet(*packet);
  }
  void on_departure(LinkPort& /*port*/, const Departure& /*departure*/) override {}

  EventQueue<Packet> sends_;
  EventQueue<Packet> releases_;
};

inline Packet packet_of(std::uint16_t wire_bytes, Address destination = 0, std::uint8_t lane = 0) {
  Packet packet;
  packet.wire_bytes = wire_bytes;
  packet.destination = destination;
  packet.lane = lane;
  return packet;
}

/// An Ethernet port at 800G with priority 3 lossless. A byte takes 10 ps, and a frame 20 bytes
/// more.
inline PortConfig ethernet_port(Time latency, std::uint64_t lane_buffer, std::uint64_t headroom) {
  return {.link = {.rate = 800_Gbps,
                   .latency = latency,
                   .lanes = kPriorities,
                   .protocol = Protocol::Roce,
                   .pause = {.reaction = 50_ns}},
          .lane_buffer = lane_buffer,
          .peer_lane_buffer = lane_buffer,
          .lossless = lane_bit(3),
          .peer_lossless = lane_bit(3),
          .headroom = headroom};
}

/// The same cable, from its other end.
inline PortConfig far_end(PortConfig config) {
  config = config.reversed();
  config.seed = config.seed / "far end";
  return config;
}

inline void run_for(Time time) {
  sc_core::sc_start(static_cast<double>(time.count()), sc_core::SC_PS);
}

}  // namespace weft
