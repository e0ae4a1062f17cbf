#include "weft/congestion/telemetry.h"

#include <algorithm>

namespace weft {
namespace {

constexpr double kMinWindow = 1.0 / 64;
constexpr double kSlackPackets = 4;  // for coalesced ACKs on a path that holds few packets

}  // namespace

void TelemetryConfig::declare(Parameters& parameters) {
  parameters
      .time("telemetry.target", target, CongestionConfig::kPeriod,
            "The queueing delay above which the window shrinks")
      .derived("13us; on InfiniBand, the time that a switch's lane buffer holds");
  parameters.number("telemetry.gain", gain, {0.001, 1},
                    "The share of the excess that one probe's reply takes off the window");
  parameters.number("telemetry.largest_increase", largest_increase, {1, 2},
                    "The window's growth in a round trip on an empty path");
  parameters.number("telemetry.step", step, {0, 1},
                    "The share of the target's worth of data that each reply adds, for fairness");
  parameters.flag("telemetry.distance_aware", distance_aware,
                  "Size each connection's window for its own path, not for a local one");
  parameters
      .time("telemetry.local_round_trip", local_round_trip, {1_ns, 10'000_ms},
            "A window's margin for queues; also the longest path that windows "
            "are sized for without distance awareness")
      .derived("the unloaded round trip, were no cable between switches longer than 500m");
  parameters.count("telemetry.lost_probes", lost_probes, {1, 1000},
                   "Probes lost in a row after which a plane is masked, until one is answered");
}

void Telemetry::derive(CongestionConfig& config, const FabricFacts& facts, Defaults& defaults) {
  defaults.derive("telemetry.target", config.telemetry.target,
                  facts.credit_time > 0_ps ? std::clamp(facts.credit_time, 100_ns, 13_us) : 13_us);
  defaults.derive("telemetry.local_round_trip", config.telemetry.local_round_trip,
                  std::clamp(facts.local_round_trip, 1_ns, 10'000_ms));
}

Telemetry::Telemetry(const CongestionContext& context)
    : config_(context.config.telemetry),
      base_(context.round_trip),
      packet_picos_(to_ps(context.line_rate.time_for(context.packet_bytes))) {
  const Time sized_for = config_.distance_aware ? base_ : std::min(base_, config_.local_round_trip);
  // Near peers get the same margin as far ones, because their ACKs meet the same queues.
  const Time margin = config_.local_round_trip;
  largest_window_ = to_ps(sized_for + margin) / packet_picos_ + kSlackPackets;
  window_ = to_ps(sized_for + margin / 4) / packet_picos_ + kSlackPackets;
}

void Telemetry::on_probe(Time now, const ProbeResult& result) {
  if (result.sent_at < adjusted_at_) return;  // it cannot show the last change
  adjusted_at_ = now;

  // The queue looks the same from every distance, so it decides when it can. The round trip also
  // shows pauses, and queues in a row.
  const Time round_trip = now - result.sent_at;
  const Time delay = std::max(result.queue_delay, (round_trip - base_) / 2);
  if (delay > config_.target) {
    window_ *= 1 - config_.gain * to_ps(delay - config_.target) / to_ps(base_ + delay);
  } else {
    window_ *= 1 + (config_.largest_increase - 1) * (1 - to_ps(delay) / to_ps(config_.target));
  }
  // The same step for every path is what makes rates equal.
  window_ += std::min(config_.step * to_ps(config_.target) / packet_picos_, window_ / 4);
  window_ = std::clamp(window_, kMinWindow, largest_window_);
  pace_ = std::min(window_ * packet_picos_ / to_ps(window_ < 1 ? round_trip : base_), 1.0);
}

}  // namespace weft
