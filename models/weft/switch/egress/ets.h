#pragma once

#include <array>

#include "weft/switch/egress/scheduler.h"

namespace weft {

/// Enhanced transmission selection: strict priorities first, then deficit round robin by weight.
class EtsScheduler final : public Scheduler {
 public:
  static constexpr SchedulerTraits kTraits{.network = "ethernet"};
  static constexpr std::string_view kKeys[] = {"link.strict_priorities", "link.ets_weights"};
  static void declare(EtsConfig& ets, Parameters& parameters);
  static void derive(LinkConfig& link, const FabricFacts& facts, Defaults& defaults);

  /// Throws ConfigError for a weight of 0, or one of a priority that is strict or does not exist.
  explicit EtsScheduler(const EtsConfig& config);
  explicit EtsScheduler(const SchedulerContext& context) : EtsScheduler(context.link.ets) {}

  unsigned pick(LaneMask ready) override;
  void charge(std::uint32_t bytes) override {
    if (contended_) deficits_[turn_] -= static_cast<std::int32_t>(bytes);
  }

 private:
  LaneMask strict_;
  bool contended_ = false;
  std::uint8_t turn_ = 0;
  std::array<std::uint8_t, kPriorities> weights_;
  std::array<std::int32_t, kPriorities> deficits_{};
};

}  // namespace weft
