#pragma once

#include "weft/core/parameters.h"
#include "weft/switch/egress/scheduler.h"

namespace weft {

/// InfiniBand's VL arbitration: two weighted round-robin tables, and a limit on how long the high
/// one may keep the low one waiting.
class VlArbiter final : public Scheduler {
 public:
  static constexpr SchedulerTraits kTraits{.network = "infiniband"};
  static constexpr std::string_view kKeys[] = {"link.arbitration_", "link.high_limit"};
  static void declare(ArbitrationTables& arbitration, Parameters& parameters) {
    parameters.add(table_parameter("link.arbitration_high", arbitration.high,
                                   "High-priority VL arbitration table; weights count 64 bytes"));
    parameters
        .add(table_parameter("link.arbitration_low", arbitration.low,
                             "Low-priority VL arbitration table; weights count 64 bytes"))
        .derived("weight 64 for every lane");
    parameters.count("link.high_limit", arbitration.high_limit, {0, 255},
                     "4 KiB units that the high table sends before the low table gets a packet; "
                     "0 is one packet and 255 is no limit");
  }

  static void derive(LinkConfig& link, const FabricFacts& /*facts*/, Defaults& defaults) {
    constexpr std::string_view kLow = "link.arbitration_low";
    defaults.derive(kLow, link.arbitration.low, equal_shares(link.lanes));
    try {
      if (link.arbitration.lanes_served() == 0) throw ConfigError("no lane has a weight");
      const VlArbiter check(link.arbitration, link.lanes);
    } catch (const ConfigError& error) {
      defaults.fail(defaults.given(kLow) ? kLow : "link.arbitration_high", error.what());
    }
    if (link.lanes == 1) defaults.set_aside("link.arbitration", "there is only one virtual lane");
    if (link.lanes == 1 || link.arbitration.high.empty())
      defaults.set_aside("link.high_limit", "no lane has priority over another");
  }

  /// Throws ConfigError unless the tables serve every lane, and only lanes that exist.
  VlArbiter(const ArbitrationTables& tables, std::uint32_t lanes)
      : high_(tables.high),
        low_(tables.high.empty() && tables.low.empty() ? equal_shares(lanes) : tables.low),
        high_limit_bytes_(limit_in_bytes(tables.high_limit)) {
    const unsigned served = high_.lanes | low_.lanes;
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
      const bool is_served = (served >> lane & 1) != 0;
      if (is_served == (lane < lanes)) continue;
      throw ConfigError("virtual lane " + std::to_string(lane) +
                        (is_served ? " has a weight but does not exist"
                                   : " has no weight in either table, so it could never send"));
    }
  }

  explicit VlArbiter(const SchedulerContext& context)
      : VlArbiter(context.link.arbitration, context.link.lanes) {}

  unsigned pick(LaneMask ready) override {
    const bool low_is_due = (ready & low_.lanes) != 0 && high_bytes_ >= high_limit_bytes_;
    picked_high_ = (ready & high_.lanes) != 0 && !low_is_due;
    return (picked_high_ ? high_ : low_).pick(ready);
  }
  void charge(std::uint32_t bytes) override {
    (picked_high_ ? high_ : low_).weight_left -= static_cast<int>(ceil_div(bytes, kWeightBytes));
    high_bytes_ = picked_high_ ? high_bytes_ + bytes : 0;
  }

 private:
  static constexpr std::uint32_t kWeightBytes = 64;

  static std::uint64_t limit_in_bytes(std::uint32_t high_limit) {
    if (high_limit == ArbitrationTables::kNoHighLimit) return ~std::uint64_t{0};
    return high_limit == 0 ? 1 : high_limit * 4_KiB;
  }

  struct Table {
    explicit Table(std::vector<ArbitrationEntry> list)
        : entries(std::move(list)), lanes(ArbitrationTables{entries}.lanes_served()) {
      if (!entries.empty()) weight_left = entries[0].weight;
    }
    unsigned pick(LaneMask ready) {
      while (weight_left <= 0 || (ready >> entries[position].lane & 1) == 0) {
        position = position + 1 == entries.size() ? 0 : position + 1;
        weight_left = entries[position].weight;
      }
      return entries[position].lane;
    }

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
