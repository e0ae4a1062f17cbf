#pragma once

#include "weft/transport/transport.h"

/// InfiniBand's reliable connection (RC), on its own links and as RoCEv2.
namespace weft {

class InfiniBandTransport final : public Transport {
 public:
  explicit InfiniBandTransport(const TransportContext& /*context*/) {}

  TransportTraits traits() const override {
    return {.protocol = Protocol::InfiniBand,
            .feedback = feedback::kNothing | feedback::kBecns | feedback::kProbes,
            .prefers_selective = false,
            .carries_collectives = true,
            .shares_read_psns = true};
  }
};

class RoceTransport final : public Transport {
 public:
  explicit RoceTransport(const TransportContext& /*context*/) {}

  // A receiver that discards early packets keeps no bitmap, so nothing limits the window.
  static void derive(TransportConfig& config, const FabricFacts& facts, Defaults& defaults) {
    if (!facts.keeps_early_packets)
      defaults.derive("nic.window", config.retry.window, RetryConfig::kMaxWindow);
  }

  TransportTraits traits() const override {
    return {.feedback = feedback::kNothing | feedback::kCnps | feedback::kProbes,
            .shares_read_psns = true};
  }
};

}  // namespace weft
