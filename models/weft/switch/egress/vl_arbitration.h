#pragma once

#include "weft/switch/egress/scheduler.h"

namespace weft {

/// InfiniBand's VL arbitration: two weighted round-robin tables, and a limit on how long the high
/// one may keep the low one waiting.
class VlArbiter final : public Scheduler {
 public:
  static constexpr SchedulerTraits kTraits{.network = "infiniband"};
  static constexpr std::string_view kKeys[] = {"link.arbitration_", "link.high_limit"};
  static void declare(ArbitrationTables& arbitration, Parameters& parameters);
  static void derive(LinkConfig& link, const FabricFacts& facts, Defaults& defaults);

  /// Throws ConfigError unless the tables serve every lane, and only lanes that exist.
  VlArbiter(const ArbitrationTables& tables, std::uint32_t lanes);
  explicit VlArbiter(const SchedulerContext& context)
      : VlArbiter(context.link.arbitration, context.link.lanes) {}

  unsigned pick(LaneMask ready) override;
  void charge(std::uint32_t bytes) override;

 private:
  struct Table {
    explicit Table(std::vector<ArbitrationEntry> list);
    unsigned pick(LaneMask ready);

    std::vector<ArbitrationEntry> entries;
    LaneMask lanes = 0;
    std::size_t position = 0;
    std::int32_t weight_left = 0;
  };

  Table high_;
  Table low_;
  std::uint64_t high_limit_bytes_;
  std::uint64_t high_bytes_ = 0;  // since the low table last sent
  bool picked_high_ = false;
};

}  // namespace weft
