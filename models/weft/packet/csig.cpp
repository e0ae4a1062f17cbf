#include "weft/packet/csig.h"

#include <algorithm>
#include <cmath>

#include "weft/core/parameters.h"

namespace weft {

// A compact tag has 32 equal ranges. A wide one counts in a power of two.
double CsigConfig::step() const {
  const double range = signal == TagSignal::Share ? 1
                       : signal == TagSignal::Bandwidth
                           ? static_cast<double>(fastest_link.bits_per_second)
                           : to_ns(longest_delay);
  const double even = range / (top_level() + 1);
  return tag == Tag::Wide ? std::exp2(std::ceil(std::log2(even))) : even;
}

std::uint32_t CsigConfig::level_of(double value) const {
  return static_cast<std::uint32_t>(std::clamp<double>(value / step(), 0, top_level()));
}

void CsigConfig::insert(Packet& packet) const {
  packet.tag = tag;
  packet.tag_signal = signal;
  packet.csig = {seeks_min() ? top_level() : 0, 0};
}

void CsigConfig::declare(Parameters& parameters) {
  static constexpr std::string_view kSignals[] = {"bandwidth", "share", "delay", "queue"};
  parameters
      .flag("csig.enabled", enabled, "Data carries a tag in which switches leave the worst hop")
      .derived("true if another csig key is given, or nscc.delay is csig");
  parameters.choice("csig.signal", signal, kSignals,
                    "The least free bandwidth, or share of it; the greatest delay in a switch; or "
                    "the deepest queue");
  parameters.indexed(
      "csig.tag", {"compact", "wide"},
      "4 bytes with 32 levels that name a hop, or 8 with 2^20 that name a switch",
      [this](std::size_t index) { tag = index == 0 ? Tag::Compact : Tag::Wide; },
      [this] { return tag == Tag::Wide ? "wide" : "compact"; });
  parameters
      .time("csig.longest_delay", longest_delay, {1_ns, 10'000_ms},
            "The top of the range of a delay or a queue")
      .derived("three unloaded round trips");
  parameters
      .time("csig.interval", interval, {100_ns, 1000_ms},
            "The time over which a port's free bandwidth is measured")
      .derived("an unloaded round trip, or 64 packets on the slowest link if that is longer");
}

}  // namespace weft
