#pragma once

#include "weft/congestion/congestion_control.h"

namespace weft {

/// A window that follows probes: their round trip, and the deepest queue that switches report in
/// them. It stands for Spectrum-X's and Quantum-X800's schemes, whose rules are not public.
class Telemetry final : public CongestionControl {
 public:
  static constexpr unsigned kTraits = feedback::kProbes;
  static constexpr std::string_view kKeys[] = {"telemetry."};
  static void derive(CongestionConfig& config, const FabricFacts& facts, Defaults& defaults);

  explicit Telemetry(const CongestionContext& context);

  CongestionSignals signals() const override { return {.probes = true}; }
  void on_probe(Time now, const ProbeResult& result) override;

 private:
  const TelemetryConfig& config_;
  Time base_;

  double packet_picos_;
  double largest_window_;
  Time adjusted_at_{0};
};

}  // namespace weft
