#pragma once

#include <bit>
#include <vector>

#include "weft/packet/packet.h"

namespace weft {

/// One packet's way through a switch.
struct PacketWay {
  std::uint16_t ingress = 0;
  std::uint16_t egress = 0;
  std::uint32_t bytes = 0;
  Time first_byte{0};
  Time enqueued{0};
  Time crossed{0};  ///< any crossbar
  Time left{0};
};

/// Follows a few packets, one at a time: four for each doubling of their count, so that they span
/// a run of any length.
class PacketTracer {
 public:
  void start() { next_ = 0; }
  const std::vector<PacketWay>& ways() const { return ways_; }

  void on_enqueue(const Packet& packet, std::uint16_t ingress, std::uint16_t egress, Time now) {
    if (count_++ < next_ || followed_ != nullptr) return;
    next_ = count_ + std::bit_floor(count_) / 4;
    followed_ = &packet;
    way_ = {ingress, egress, packet.wire_bytes, packet.first_byte, now, now};
  }
  void on_crossed(const Packet& packet, Time now) {
    if (&packet == followed_) way_.crossed = now;
  }
  void on_drop(const Packet& packet) {
    if (&packet == followed_) followed_ = nullptr;
  }
  void on_transmit(const Packet& packet, Time now) {
    if (&packet != followed_) return;
    followed_ = nullptr;
    ways_.emplace_back(way_).left = now;
  }

 private:
  std::uint64_t count_ = 0;
  std::uint64_t next_ = ~std::uint64_t{0};
  const Packet* followed_ = nullptr;
  PacketWay way_;
  std::vector<PacketWay> ways_;
};

}  // namespace weft
