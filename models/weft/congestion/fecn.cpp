#include "weft/congestion/fecn.h"

namespace weft {

void FecnConfig::declare(Parameters& parameters) {
  parameters.count("fecn.increase", increase, {1, 255}, "What a BECN adds to the index CCTI");
  parameters
      .time("fecn.timer", timer, CongestionConfig::kPeriod, "Time in which the index falls by 1")
      .derived("an unloaded round trip");
  parameters.number("fecn.step", step, {1e-4, 1000},
                    "The gap after a packet, in packet times, for each unit of the index");
  parameters.count("fecn.limit", limit, {1, 1U << 20}, "The index's largest value");
}

void Fecn::derive(CongestionConfig& config, const FabricFacts& facts, Defaults& defaults) {
  defaults.derive("nic.notification_gap", config.notification_gap, 0_ps);
  defaults.derive("fecn.timer", config.fecn.timer, std::clamp(facts.round_trip, 100_ns, 1000_ms));
}

}  // namespace weft
