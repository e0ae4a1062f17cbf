#include "weft/switch/egress/ets.h"

#include <bit>

#include "weft/core/parameters.h"

namespace weft {
namespace {

constexpr std::int32_t kEtsWeightBytes = 128;

}  // namespace

void EtsScheduler::declare(EtsConfig& ets, Parameters& parameters) {
  parameters
      .add(priorities_parameter("link.strict_priorities", ets.strict,
                                "Ethernet priorities that go before all others, the highest first"))
      .derived("nic.control_priority, if that is in use and carries no data");
  parameters.add(
      table_parameter("link.ets_weights", ets.weights,
                      "Shares of the other priorities; one that is not listed has weight 1"));
}

void EtsScheduler::derive(LinkConfig& link, const FabricFacts& facts, Defaults& defaults) {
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

EtsScheduler::EtsScheduler(const EtsConfig& config) : strict_(config.strict) {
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

unsigned EtsScheduler::pick(LaneMask ready) {
  const unsigned strict = ready & strict_;
  contended_ = strict == 0 && !std::has_single_bit(ready);
  if (!contended_) return std::bit_width(strict != 0 ? strict : ready) - 1;
  while (!has_lane(ready, turn_) || deficits_[turn_] <= 0) {
    deficits_[turn_] = std::min(deficits_[turn_], 0);  // an idle priority keeps no credit
    turn_ = (turn_ + 1) % kPriorities;
    if (has_lane(ready, turn_)) deficits_[turn_] += weights_[turn_] * kEtsWeightBytes;
  }
  return turn_;
}

}  // namespace weft
