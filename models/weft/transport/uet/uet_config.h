#pragma once

#include <string>

#include "weft/packet/csig.h"

namespace weft {

struct RetryConfig;

enum class DeliveryMode : std::uint8_t { Rud, Rod, Rudi, Uud };

/// How the security sublayer (TSS) gets its keys: one for a whole domain, or derived for each
/// source.
enum class Security : std::uint8_t { None, Direct, Cluster };

/// Ultra Ethernet's transport. Any other that sprays, or carries tags, reads those fields too.
struct UetConfig {
  DeliveryMode delivery = DeliveryMode::Rud;
  std::string spraying = "none";
  std::uint32_t entropies = 256;
  std::uint32_t ack_bytes = 16_KiB;
  CsigConfig csig;
  bool has_unified_header = false;
  std::uint32_t contexts = 1U << 16;
  bool shares_congestion = true;
  Security security = Security::None;
  Time security_latency = 40_ns;
  std::uint64_t rekey_packets = std::uint64_t{1} << 32;
  Time rekey_time = 1_us;

  void declare(Parameters& parameters, RetryConfig& retry);
};

}  // namespace weft
