#pragma once

#include <vector>

#include "weft/packet/csig.h"
#include "weft/packet/wire.h"

namespace weft {

/// CSIG's compare and replace. A wide tag's locator is the switch's own, and a compact tag's is the
/// number of the hop, which is all that six bits can name.
class CsigStamper {
 public:
  CsigStamper(const CsigConfig& config, std::size_t ports, std::uint32_t locator)
      : config_(config), locator_(locator), meters_(ports) {}

  /// Sees every packet as it starts to leave. `queued` is what its queue still holds.
  void on_transmit(Time now, std::size_t port, Rate rate, std::uint64_t queued, Packet& packet) {
    Meter& meter = meters_[port];
    if (const std::int64_t period = now / config_.interval; period != meter.period)
      meter = {period, 0, period == meter.period + 1 ? meter.bytes : 0};
    meter.bytes += packet.wire_bytes + wire::kEthernetGap;
    if (packet.tag == Tag::None || !carries_data(packet.opcode) || packet.is_trimmed()) return;

    const double free = 1 - static_cast<double>(std::max(meter.last_bytes, meter.bytes)) /
                                static_cast<double>(rate.bytes_in(config_.interval));
    const double values[] = {free * static_cast<double>(rate.bits_per_second), free,
                             to_ns(now - packet.first_byte), to_ns(rate.time_for(queued))};
    const std::uint32_t level = config_.level_of(values[static_cast<std::size_t>(config_.signal)]);
    if (config_.seeks_min() ? level >= packet.csig.signal : level <= packet.csig.signal) return;
    packet.csig = {level, packet.tag == Tag::Wide ? locator_ : packet.hops % 64U};
  }

 private:
  struct Meter {
    std::int64_t period = 0;
    std::uint64_t bytes = 0;
    std::uint64_t last_bytes = 0;  // of the whole period before
  };

  CsigConfig config_;
  std::uint32_t locator_;
  std::vector<Meter> meters_;
};

}  // namespace weft
