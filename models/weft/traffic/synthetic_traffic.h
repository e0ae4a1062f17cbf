#pragma once

#include <cmath>
#include <vector>

#include "weft/packet/wire.h"

namespace weft {

/// What the open-loop sources of a fabric send. A rank is a host that takes part.
struct SyntheticTraffic {
  struct Size {
    std::uint32_t payload_bytes = 0;
    std::uint16_t wire_bytes = 0;
    double share = 1;  ///< of the packets
  };

  /// The mean time of a packet on the wire, with Ethernet's gap.
  Time packet_time(Rate rate) const {
    double picos = 0;
    for (const Size& size : sizes)
      picos += size.share * to_ps(rate.time_for(size.wire_bytes + wire::gap(protocol)));
    return Time(std::llround(picos));
  }
  Time slot_at(Rate rate) const { return slot > 0_ps ? slot : packet_time(rate); }

  // When packets arrive at a source.
  double load = 0;
  Time slot{0};      ///< between two Bernoulli trials; 0 is a packet's time
  double burst = 0;  ///< the mean number of packets in an on period; 0 for Bernoulli arrivals

  // Where they go. Port n of a rank sends to port n of another.
  std::vector<Address> addresses;        ///< of each rank's first port
  std::vector<std::uint32_t> partners;   ///< by rank; empty if destinations are drawn
  std::vector<std::uint32_t> hot_spots;  ///< ranks
  double hot_share = 0;
  bool burst_keeps_destination = true;

  // What they are.
  std::vector<Size> sizes;
  Protocol protocol = Protocol::InfiniBand;
  std::uint8_t lane = 0;
  Trim trim = Trim::Never;
  std::uint32_t entropies = 1;
};

}  // namespace weft
