#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/topology/clos.h"
#include "weft/topology/readers/formats.h"
#include "weft/topology/readers/htsim_file.h"

namespace weft::topology {
namespace {

struct Tier {
  const HtsimBlock& block;
  std::uint64_t down = 0;
  std::uint64_t up = 0;
  std::uint64_t bundle = 1;
  TierTiming timing;
};

Tier read_tier(const HtsimBlock& block, bool is_top) {
  Tier tier{block};
  tier.timing.cable_rate = block.gigabits("Downlink_speed_Gbps", Rate{1'000'000}, 100'000_Gbps);
  tier.timing.cable_latency = block.nanoseconds("Downlink_Latency_ns", 1_ps, 1000_ms);
  tier.timing.switch_latency =
      block.has("Switch_Latency_ns") ? block.nanoseconds("Switch_Latency_ns", 0_ps, 1_ms) : 0_ps;
  tier.down = block.count("Radix_Down", 1, kMaxSwitchPorts);
  if (!is_top) tier.up = block.count("Radix_Up", 1, kMaxSwitchPorts);
  if (block.has("Bundle")) tier.bundle = block.count("Bundle", 1, kMaxSwitchPorts);
  if (tier.down + tier.up > kMaxSwitchPorts) {
    block.fail("Radix_Up",
               fmt::format("these switches have {}, and the limit is {}",
                           count_of(tier.down + tier.up, "port"), readable_count(kMaxSwitchPorts)));
  }
  return tier;
}

/// Oversubscribed repeats what the radices say, as a ratio of either ports or bandwidth.
void check_oversubscription(const Tier& tier, const Tier& above) {
  if (!tier.block.has("Oversubscribed")) return;
  const std::uint64_t stated = tier.block.count("Oversubscribed", 1, kMaxSwitchPorts);
  const std::uint64_t bandwidth_down = tier.down * tier.timing.cable_rate->bits_per_second;
  const std::uint64_t bandwidth_up = tier.up * above.timing.cable_rate->bits_per_second;
  if (stated == std::max<std::uint64_t>(tier.down / tier.up, 1)) return;
  if (stated == bandwidth_down / bandwidth_up) return;
  tier.block.fail("Oversubscribed",
                  fmt::format("Oversubscribed is {}, but Radix_Down is {} and Radix_Up is {}",
                              stated, tier.down, tier.up));
}

/// Each switch of `above` is cabled to all of its `children`. Returns how many a child meets.
std::uint64_t count_parents(const Tier& tier, const Tier& above, std::uint64_t children,
                            const std::string& children_text) {
  check_oversubscription(tier, above);
  if (tier.up % above.bundle != 0) {
    above.block.fail("Bundle", fmt::format("Bundle {} does not divide the Radix_Up of {} below it",
                                           above.bundle, tier.up));
  }
  if (above.down != children * above.bundle) {
    above.block.fail("Radix_Down",
                     fmt::format("Radix_Down is {}, but {} with a Bundle of {} need {}", above.down,
                                 children_text, above.bundle, children * above.bundle));
  }
  return tier.up / above.bundle;
}

Clos derive_clos(const HtsimBlock& header, const std::vector<Tier>& tiers) {
  Clos clos{.hosts = header.count("Nodes", 1, kMaxHosts), .hosts_per_leaf = tiers[0].down};
  const bool has_cores = tiers.size() == 3;
  const std::string pod_key = has_cores ? "Podsize" : "Nodes";
  const std::uint64_t pod_size = header.count(pod_key, 1, clos.hosts);
  if (clos.hosts % pod_size != 0)
    header.fail(pod_key, fmt::format("Podsize {} does not divide Nodes {}", pod_size, clos.hosts));
  if (pod_size % clos.hosts_per_leaf != 0) {
    header.fail(pod_key, fmt::format("{} {} is not a multiple of Tier 0's Radix_Down, {}", pod_key,
                                     pod_size, clos.hosts_per_leaf));
  }
  if (tiers[0].bundle != 1) tiers[0].block.fail("Bundle", "Bundle must be 1 in Tier 0");

  clos.leaves_per_pod = pod_size / clos.hosts_per_leaf;
  clos.spine_bundle = tiers[1].bundle;
  clos.spines_per_pod = count_parents(tiers[0], tiers[1], clos.leaves_per_pod,
                                      count_of(clos.leaves_per_pod, "leaf", "leaves"));
  if (has_cores) {
    clos.core_bundle = tiers[2].bundle;
    clos.cores_per_spine =
        count_parents(tiers[1], tiers[2], clos.pods(), count_of(clos.pods(), "pod"));
  }
  for (std::size_t tier = 0; tier < tiers.size(); ++tier) clos.timing[tier] = tiers[tier].timing;
  if (const auto excess = excess_of(clos)) header.fail("Nodes", *excess);
  return clos;
}

void report_unused(const HtsimFile& parsed, const Clos& clos, Reading& reading) {
  const auto warn = [&](const HtsimBlock& block, const std::string& key, std::string_view reason) {
    reading.warnings.push_back(message_at(block.where(key), "{} is not used: {}", key, reason));
  };
  if (parsed.tiers.size() == 2 && parsed.header.has("Podsize") &&
      parsed.header.count("Podsize", 0, kMaxHosts) != clos.hosts) {
    warn(parsed.header, "Podsize", "two tiers are one pod");
  }
  if (const HtsimBlock& top = parsed.tiers.back(); top.has("Radix_Up"))
    warn(top, "Radix_Up", "this is the top tier");
  for (const HtsimBlock& block : parsed.tiers) {
    if (!block.has("Queue_Down") && !block.has("Queue_Up")) continue;
    reading.notes.emplace_back(
        "Queue_Down and Queue_Up are not used: the switch sizes its buffers");
    break;
  }
}

}  // namespace

Reading read_htsim_topology(const TextFile& file) {
  const HtsimFile parsed = parse_htsim_file(file);
  std::vector<Tier> tiers;
  tiers.reserve(parsed.tiers.size());
  for (const HtsimBlock& block : parsed.tiers)
    tiers.push_back(read_tier(block, &block == &parsed.tiers.back()));
  const Clos clos = derive_clos(parsed.header, tiers);
  Reading reading{.format = "htsim", .warnings = parsed.warnings};
  report_unused(parsed, clos, reading);
  reading.graph = build_clos(clos);
  return reading;
}

}  // namespace weft::topology
