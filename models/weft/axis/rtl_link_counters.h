#pragma once

#include "weft/core/units.h"

namespace weft {

/// What a block on a link has done.
struct RtlLinkCounters {
  std::uint64_t cycles = 0;
  std::uint64_t frames_in = 0;
  std::uint64_t frames_out = 0;
  std::uint64_t marked = 0;
  std::uint64_t rewritten = 0;  ///< soundly, in any other way than by a mark
  std::uint64_t damaged = 0;
  std::uint64_t dropped = 0;
  std::uint64_t duplicated = 0;

  // In cycles, from a frame's first beat in to its first beat out.
  std::uint64_t min_latency = 0;
  std::uint64_t max_latency = 0;

  Time data_delay{0};    ///< that it added, summed over data packets
  Time max_overtime{0};  ///< that a frame's head waited for its tail to be checked
};

}  // namespace weft
