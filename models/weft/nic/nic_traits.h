#pragma once

#include "weft/nic/nic_config.h"

namespace weft {

/// What a NIC's policies need and offer, as sample objects of them have answered.
struct NicTraits {
  TransportTraits transport;
  CongestionSignals signals;
  bool has_congestion_control = false;

  // Placement.
  Framing framing = Framing::Standard;
  bool tolerates_reordering = false;
  bool holds_packets = false;

  // Spraying.
  bool sprays = false;
  bool is_path_aware = false;

  bool heeds_marks() const {
    return signals.marks != CongestionSignals::Marks::Ignored || is_path_aware;
  }
};

/// Throws ConfigError if the transport contradicts itself.
NicTraits traits_of(const NicConfig& config);

/// The transport that the configuration names, which refers to it from then on.
std::unique_ptr<Transport> make_transport(NicConfig& config, CongestionSignals signals,
                                          Calendar& calendar, std::size_t ports);

}  // namespace weft
