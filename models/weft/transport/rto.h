#pragma once

#include <algorithm>

#include "weft/core/units.h"

namespace weft {

/// How the retransmission timeout (RTO) grows while nothing is acknowledged.
struct RtoSchedule {
  enum class Kind : std::uint8_t {
    Fixed,       ///< the standard reliable connection
    Adaptive,    ///< NVIDIA's adaptive retransmission, from a short timer up to the software's
    Exponential  ///< TCP and Ultra Ethernet
  };

  static constexpr Time kMaxAdaptive = 4096_ns * (1 << 20);  // the local ACK timeout of NCCL
  static constexpr Time kMaxExponential = 120'000_ms;        // Linux's TCP_RTO_MAX

  Time first{0};
  Kind kind = Kind::Fixed;

  static constexpr RtoSchedule of(Time first, bool backs_off, bool is_adaptive) {
    return {first, backs_off ? Kind::Exponential : is_adaptive ? Kind::Adaptive : Kind::Fixed};
  }

  /// After this many timeouts in a row.
  constexpr Time after(std::uint32_t timeouts) const {
    if (kind == Kind::Fixed) return first;
    // Quickly past any queue, and then slowly, so as to notice soon that an outage has ended.
    constexpr std::uint32_t kQuickDoublings = 4;
    constexpr std::uint32_t kTimeoutsForEachLater = 8;
    const bool is_adaptive = kind == Kind::Adaptive;
    std::uint32_t doublings = timeouts;
    if (is_adaptive && timeouts > kQuickDoublings)
      doublings = kQuickDoublings + (timeouts - kQuickDoublings) / kTimeoutsForEachLater;
    const Time max = std::max(first, is_adaptive ? kMaxAdaptive : kMaxExponential);
    Time rto = first;
    for (; doublings > 0 && rto < max; --doublings) rto *= 2;
    return std::min(rto, max);
  }

  /// The fewest timeouts of which the last is at least `outage` after a loss.
  constexpr std::uint64_t timeouts_in(Time outage) const {
    std::uint32_t timeouts = 0;
    for (; outage > 0_ps && after(timeouts) < after(~0U); ++timeouts) outage -= after(timeouts);
    return timeouts + ceil_div(std::max(outage, 0_ps).count(), after(timeouts).count());
  }

  /// An adaptive timer keeps trying for as long as that many of the software's timeouts would.
  constexpr std::uint64_t timeouts_allowed(std::uint32_t retries) const {
    return kind == Kind::Adaptive ? timeouts_in(retries * kMaxAdaptive) : retries;
  }

  constexpr std::uint64_t retries_to_outlast(Time outage) const {
    return kind == Kind::Adaptive ? ceil_div(outage.count(), kMaxAdaptive.count())
                                  : timeouts_in(outage);
  }
};

}  // namespace weft
