#include "weft/switch/egress/vl_arbitration.h"

#include <limits>

#include "weft/core/parameters.h"

namespace weft {
namespace {

constexpr std::uint32_t kWeightBytes = 64;

std::uint64_t limit_in_bytes(std::uint32_t high_limit) {
  if (high_limit == ArbitrationTables::kNoHighLimit)
    return std::numeric_limits<std::uint64_t>::max();
  return high_limit == 0 ? 1 : high_limit * 4_KiB;
}

}  // namespace

void VlArbiter::declare(ArbitrationTables& arbitration, Parameters& parameters) {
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

void VlArbiter::derive(LinkConfig& link, const FabricFacts& /*facts*/, Defaults& defaults) {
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

VlArbiter::Table::Table(std::vector<ArbitrationEntry> list)
    : entries(std::move(list)), lanes(ArbitrationTables{entries}.lanes_served()) {
  if (!entries.empty()) weight_left = entries[0].weight;
}

unsigned VlArbiter::Table::pick(LaneMask ready) {
  while (weight_left <= 0 || (ready >> entries[position].lane & 1) == 0) {
    position = position + 1 == entries.size() ? 0 : position + 1;
    weight_left = entries[position].weight;
  }
  return entries[position].lane;
}

VlArbiter::VlArbiter(const ArbitrationTables& tables, std::uint32_t lanes)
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

unsigned VlArbiter::pick(LaneMask ready) {
  const bool low_is_due = (ready & low_.lanes) != 0 && high_bytes_ >= high_limit_bytes_;
  picked_high_ = (ready & high_.lanes) != 0 && !low_is_due;
  return (picked_high_ ? high_ : low_).pick(ready);
}

void VlArbiter::charge(std::uint32_t bytes) {
  (picked_high_ ? high_ : low_).weight_left -= static_cast<int>(ceil_div(bytes, kWeightBytes));
  high_bytes_ = picked_high_ ? high_bytes_ + bytes : 0;
}

}  // namespace weft
