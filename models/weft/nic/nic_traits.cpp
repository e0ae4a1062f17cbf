#include "weft/nic/nic_traits.h"

#include "weft/congestion/spraying.h"
#include "weft/nic/placement.h"

namespace weft {

NicTraits traits_of(const NicConfig& config) {
  const CongestionConfig& congestion = config.congestion;
  const auto control = congestion_schemes().make(
      congestion.scheme, {congestion, 100_Gbps, 10_us, 4096}, congestion.own);
  const auto placement = placement_policies().make(config.placement, config, config.own);
  const auto spraying = spraying_policies().make(config.uet.spraying, {1, {}}, config.own);
  NicConfig copy = config;
  Calendar idle;
  const CongestionSignals signals = control ? control->signals() : CongestionSignals{};
  const TransportTraits transport = make_transport(copy, signals, idle, 1)->traits();
  if (transport.accepts_trims && !wire::format(transport.protocol).has_trim_nack)
    throw ConfigError("a transport that accepts trims needs a protocol with a NACK for them");
  const bool sprays = transport.sprays && spraying;
  return {.transport = transport,
          .signals = signals,
          .has_congestion_control = control != nullptr,
          .framing = placement->framing(),
          .tolerates_reordering = placement->tolerates_reordering(),
          .holds_packets = placement->holds_packets(),
          .sprays = sprays,
          .is_path_aware = sprays && spraying->is_path_aware()};
}

std::unique_ptr<Transport> make_transport(NicConfig& config, CongestionSignals signals,
                                          Calendar& calendar, std::size_t ports) {
  return transports().make(config.transport_name(),
                           {config.for_transport(), signals, calendar, ports}, config.own);
}

}  // namespace weft
