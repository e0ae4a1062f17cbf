#pragma once

#include "weft/packet/packet.h"

namespace weft {

class Parameters;

/// Congestion signalling, as every NIC and switch of a fabric must agree on it.
struct CsigConfig {
  bool enabled = false;
  TagSignal signal = TagSignal::Delay;
  Tag tag = Tag::Wide;
  Time longest_delay = 20_us;
  Rate fastest_link = 800_Gbps;
  Time interval = 10_us;

  /// Whether switches keep the minimum along the path, not the maximum.
  bool seeks_min() const { return signal == TagSignal::Bandwidth || signal == TagSignal::Share; }

  /// Between a tag's levels and nanoseconds, bits a second or a fraction. A level stands for its
  /// lower edge.
  std::uint32_t level_of(double value) const;
  double value_of(std::uint32_t level) const { return level * step(); }

  /// Tags a packet with the best possible level, so that a switch's worse one replaces it.
  void insert(Packet& packet) const;

  void declare(Parameters& parameters);

 private:
  std::uint32_t top_level() const { return tag == Tag::Wide ? (1U << 20) - 1 : 31; }
  double step() const;
};

}  // namespace weft
