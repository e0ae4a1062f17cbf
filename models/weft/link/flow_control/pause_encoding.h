#pragma once

#include "weft/link/link_config.h"
#include "weft/link/protocol.h"
#include "weft/packet/encoding.h"

namespace weft {

/// An 802.1Qbb frame without its FCS.
inline Bytes encode(const Pause& pause, const MacAddresses& hop) {
  Bytes bytes;
  ByteWriter out(bytes);
  out.big<6>(0x0180c2000001)
      .big<6>(hop.source)
      .big<2>(0x8808)
      .big<2>(0x0101)
      .big<2>(lane_bit(pause.lane));
  for (unsigned lane = 0; lane < kPriorities; ++lane)
    out.big<2>(lane == pause.lane ? pause.quanta : 0);
  bytes.resize(wire::kMinFrameBytes - wire::kFcsBytes);
  return bytes;
}

}  // namespace weft
