#pragma once

#include <array>

#include "weft/core/units.h"

namespace weft {

/// Why a connection is not sending.
enum class Hold : std::uint8_t {
  Nothing,
  Answer,   ///< all is sent
  Silence,  ///< a wait that only a timer ended
  NotReady,
  Window,
  CongestionWindow,
  Pace,
  ReceiverCredit,
  Context,  ///< its transport has none for it, or no key
  Fetch     ///< it is ready, and waits for a DMA read or for room in the send buffer
};

/// Shares out the time in which a lane's wire has nothing to carry among what holds its
/// connections. The wire is seen from where payload is fetched, so memory's latency is no gap.
class HoldTimes {
 public:
  /// What has held one connection, and since when.
  struct Spell {
    Hold hold = Hold::Nothing;
    Time since{0};
  };

  void change(Spell& spell, Hold hold, Time now) {
    const Time from = std::max(idle_from_, spell.since);
    if (from < now && spell.hold != Hold::Nothing) {
      times_[static_cast<std::size_t>(spell.hold)] += now - from;
      idle_from_ = now;
    }
    spell = {hold, now};
  }
  void on_packet(Time now, Time duration) { idle_from_ = std::max(idle_from_, now) + duration; }

  Time operator[](Hold hold) const { return times_[static_cast<std::size_t>(hold)]; }

 private:
  Time idle_from_{0};
  std::array<Time, static_cast<std::size_t>(Hold::Fetch) + 1> times_{};
};

}  // namespace weft
