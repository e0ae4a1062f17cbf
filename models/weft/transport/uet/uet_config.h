#pragma once

#include <string>

#include "weft/packet/csig.h"

namespace weft {

struct RetryConfig;

enum class DeliveryMode : std::uint8_t { Rud, Rod, Rudi, Uud };

/// Ultra Ethernet's transport. Any other that sprays, or carries tags, reads those fields too.
struct UetConfig {
  DeliveryMode delivery = DeliveryMode::Rud;
  std::string spraying = "none";
  std::uint32_t entropies = 256;
  std::uint32_t ack_bytes = 16_KiB;
  CsigConfig csig;
  bool has_unified_header = false;

  void declare(Parameters& parameters, RetryConfig& retry);
};

}  // namespace weft
