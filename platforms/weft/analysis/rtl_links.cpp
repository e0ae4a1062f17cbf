#include <fmt/format.h>

#include "weft/analysis/analysis.h"
#include "weft/core/clock.h"
#include "weft/core/quantity.h"

namespace weft::analysis {

void gather_rtl_links(const runtime::Outcome& outcome, results::Results& results) {
  const plan::Scenario& scenario = outcome.run.scenario;
  const scenario::RtlLinkSettings& settings = scenario.settings.rtl_link;
  results.rtl_links = outcome.rtl_links;
  RtlLinkCounters all;
  for (const auto& [place, counters] : results.rtl_links) {
    results.rtl_cycles += counters.cycles;
    all.dropped += counters.dropped;
    all.max_latency = std::max(all.max_latency, counters.max_latency);
    all.max_overtime = std::max(all.max_overtime, counters.max_overtime);
  }
  // The defaults have room for a frame or two to spare.
  const Time spare = scenario.scale.fastest.time_for(scenario.scale.packet);
  const auto excess = static_cast<std::int64_t>(all.max_latency) - settings.latency;
  if (Clock(settings.clock).time_of(excess) > spare) {
    results.caveats.push_back(fmt::format(
        "a frame spent {} in the RTL, but derived headroom, credits and timers allow for {} "
        "(rtl_link.latency)",
        count_of(all.max_latency, "cycle"), readable_count(settings.latency)));
  }
  if (all.dropped > 0 && !settings.is_lossy) {
    results.caveats.push_back(
        fmt::format("the RTL dropped {}, or kept them for over {} (rtl_link.timeout); if it is "
                    "meant to, set rtl_link.lossy, so that derived timers expect losses",
                    count_of(all.dropped, "frame"), count_of(settings.timeout, "cycle")));
  }
  if (all.max_overtime > 0_ps) {
    results.caveats.push_back(fmt::format(
        "frames were up to {} later than the RTL made them: each is checked whole before its "
        "receiver forwards it, and this link is too slow and short to hide that",
        readable_time(all.max_overtime)));
  }
}

}  // namespace weft::analysis
