#pragma once

#include <array>
#include <bit>

#include "weft/core/parameters.h"
#include "weft/switch/egress/scheduler.h"

namespace weft {

/// Enhanced transmission selection: strict priorities first, then deficit round robin by weight.
class EtsScheduler final : public Scheduler {
 public:
  static constexpr SchedulerTraits kTraits{.network = "ethernet"};
  static constexpr std::string_view kKeys[] = {"link.strict_priorities", "link.ets_weights"};
  static void declare(EtsConfig& ets, Parameters& parameters) {
    parameters
        .add(priorities_parameter(
            "link.strict_priorities", ets.strict,
            "Ethernet priorities that go before all others, the highest first"))
        .derived("nic.control_priority, if that is in use and carries no data");
    parameters.add(
        table_parameter("link.ets_weights", ets.weights,
                        "Shares of the other priorities; one that is not listed has weight 1"));
  }

  static void derive(LinkConfig& link, const FabricFacts& facts, Defaults& defaults) {
    LaneMask strict = facts.control_lanes;
    for (const ArbitrationEntry& entry : link.ets.weights)
      strict &= static_cast<LaneMask>(~lane_bit(entry.lane));
    defaults.derive("link.strict_priorities", link.ets.strict, strict);
    try {
      const EtsScheduler check(link.ets);
    } catch (const ConfigError& error) {
      defaults.fail("link.ets_weights", error.what());
    }
  }

  /// Throws ConfigError for a weight of 0, or one of a priority that is strict or does not exist.
  explicit EtsScheduler(const EtsConfig& config) : strict_(config.strict) {
    weights_.fill(1);
    LaneMask listed = 0;
    for (const ArbitrationEntry& entry : config.weights) {
      const auto refuse = [&](const char* cause) {
        throw ConfigError("priority " + std::to_string(entry.lane) + cause);
      };
      if (entry.lane >= kPriorities) refuse(" does not exist");
      if (has_lane(strict_, entry.lane)) refuse(" is strict, so it has no weight");
      if (has_lane(listed, entry.lane)) refuse(" is listed twice");
      if (entry.weight == 0) refuse(" could never send with a weight of 0");
      listed |= lane_bit(entry.lane);
      weights_[entry.lane] = entry.weight;
    }
  }

  explicit EtsScheduler(const SchedulerContext& context) : EtsScheduler(context.link.ets) {}

  unsigned pick(LaneMask ready) override {
    const unsigned strict = ready & strict_;
    contended_ =
        strict == 0 && (ready & (ready - 1)) != 0;  // std::has_single_bit is a library call
    if (!contended_) return std::bit_width(strict != 0 ? strict : ready) - 1;
    while (!has_lane(ready, turn_) || deficits_[turn_] <= 0) {
      deficits_[turn_] = std::min(deficits_[turn_], 0);  // an idle priority keeps no credit
      turn_ = (turn_ + 1) % kPriorities;
      if (has_lane(ready, turn_)) deficits_[turn_] += weights_[turn_] * kWeightBytes;
    }
    return turn_;
  }

  void charge(std::uint32_t bytes) override {
    if (contended_) deficits_[turn_] -= static_cast<std::int32_t>(bytes);
  }

 private:
  static constexpr std::int32_t kWeightBytes = 128;

  LaneMask strict_;
  bool contended_ = false;
  std::uint8_t turn_ = 0;
  std::array<std::uint8_t, kPriorities> weights_;
  std::array<std::int32_t, kPriorities> deficits_{};
};

}  // namespace weft
