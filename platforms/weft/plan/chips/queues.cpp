#include <fmt/format.h>

#include "weft/plan/chips/chips.h"

namespace weft::plan {
namespace {

void size_trimming(scenario::Keys& keys, Scenario& scenario, const Scale& scale) {
  SwitchConfig& config = scenario.settings.switches;
  TrimConfig& trimming = config.trimming;
  const bool is_lossy = scenario.has_lossy_data();
  const bool can_trim = scenario.transport().accepts_trims;
  keys.derive("switch.trimming", trimming.enabled, is_lossy);
  if (can_trim && trimming.enabled && !is_lossy && !scenario.graph.switches.empty()) {
    keys.fail("switch.trimming",
              "only a lossy queue trims, and all data is on lossless priorities");
  }
  trimming.enabled &= can_trim;
  if (!trimming.enabled) {
    keys.exclude({"switch.trim_"}, "switch.trimming", "without switch.trimming");
  } else if (has_lane(scenario.data_lanes() | scenario.lossless_lanes(), trimming.lane)) {
    keys.fail(
        keys.given("switch.trim_priority") ? "switch.trim_priority" : "nic.priority",
        fmt::format(
            "trimmed packets need a lossy priority of their own, and switch.trim_priority is {}",
            trimming.lane));
  }
  constexpr std::uint32_t kUdpAndPdsBytes = 24;
  const std::uint32_t headers =
      std::max(wire::kEthernetIpBytes + kUdpAndPdsBytes + scenario.format().security_header +
                   (config.csig.enabled ? wire::tag_bytes(config.csig.tag) : 0),
               wire::kMinFrameBytes);
  keys.derive("switch.trim_size", trimming.bytes, headers);
  if (trimming.enabled && trimming.bytes < headers)
    keys.fail("switch.trim_size", fmt::format("the headers and the tag take {} bytes", headers));
  const std::uint64_t carried = scale.fastest_host.bytes_in(scale.local_round_trip);
  keys.derive("switch.queue_limit", config.queue_limit,
              scenario.transport().limits_queues
                  ? std::min(carried * (trimming.enabled ? 1 : 3), 64_GiB)
                  : 0);
}

void warn_of_unequal_cables(scenario::Keys& keys, Scenario& scenario) {
  std::optional<Rate> first;
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (!scenario.carries_cells(cable)) continue;
    if (!first) first = scenario.rate_of(cable);
    if (*first == scenario.rate_of(cable)) continue;
    return keys.warn("link.overrides",
                     "cells are sprayed evenly, so the slowest of the fabric's cables sets the "
                     "pace of all beside it");
  }
}

/// Faults can leave a fabric too narrow for its credits, and then cells queue in it: one may wait
/// behind the buffers of all a switch's ports, while a later one does not.
Time cell_skew(const Scenario& scenario) {
  if (scenario.faults.listed.empty()) return 0_ps;
  std::size_t ports = 0;
  for (const topology::Switch& chip : scenario.graph.switches)
    ports = std::max(ports, chip.ports.size());
  Time longest{0};
  for (std::uint32_t index = 0; index < scenario.graph.cables.size(); ++index) {
    const topology::Cable& cable = scenario.graph.cables[index];
    if (!scenario.carries_cells(cable)) continue;
    const auto faults = scenario.faults.schedules.find(index);
    const Rate rate = faults != scenario.faults.schedules.end() ? faults->second->slowest()
                                                                : scenario.rate_of(cable);
    longest = std::max(longest, rate.time_for(2 * ports * scenario.settings.switch_lane_buffer));
  }
  return longest;
}

void size_cells(scenario::Keys& keys, Scenario& scenario, const Scale& scale) {
  CellConfig& cells = scenario.settings.switches.cells;
  const auto loses_cells = [&](const topology::Cable& cable) {
    return scenario.carries_cells(cable) && scenario.loss_of(cable) > 0;
  };
  const bool may_lose =
      scenario.faults.loses_packets ||
      std::any_of(scenario.graph.cables.begin(), scenario.graph.cables.end(), loses_cells);
  keys.derive("cells.window", cells.window,
              std::clamp<std::uint64_t>(scale.fastest_host.bytes_in(scale.round_trip), 64, 16_GiB));
  keys.derive("cells.timeout", cells.timeout,
              may_lose ? std::min(2 * scale.round_trip + cell_skew(scenario), 1000_ms) : 0_ps);
  if (may_lose && cells.timeout == 0_ps &&
      (scenario.faults.loses_packets || !scenario.settings.link.retry.enabled))
    keys.fail("cells.timeout", "without one, a lost cell would hold up all behind it for ever");
  warn_of_unequal_cables(keys, scenario);
  keys.derive("cells.spill_threshold", cells.spill_threshold, 2 * cells.window);
  if (scenario.graph.switches.size() > 1) return;
  for (const char* key :
       {"cells.payload", "cells.header", "cells.group", "cells.speedup", "cells.timeout"})
    keys.set_aside(key, "there is only one leaf");
}

}  // namespace

void size_queues(scenario::Keys& keys, Scenario& scenario, const Scale& scale) {
  SwitchConfig& config = scenario.settings.switches;
  keys.derive(
      "dlb.queue_scale", config.balancing.queue_scale,
      std::clamp<std::uint64_t>(scale.fastest.bytes_in(scale.local_round_trip / 2), 64, 64_GiB));
  CsigConfig& csig = scenario.settings.nic.uet.csig;
  csig.fastest_link = scale.fastest;
  keys.derive("csig.longest_delay", csig.longest_delay, std::min(3 * scale.round_trip, 10'000_ms));
  keys.derive(
      "csig.interval", csig.interval,
      std::clamp(std::max(scale.local_round_trip, scale.slowest.time_for(64 * scale.packet)),
                 100_ns, 1000_ms));
  config.csig = csig;
  if (!scenario.is_lossless()) size_trimming(keys, scenario, scale);
  if (scenario.traits.has_voqs) size_cells(keys, scenario, scale);
}

}  // namespace weft::plan
