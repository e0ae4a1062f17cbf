#include <fmt/format.h>

#include <bit>

#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"

/// A reliable connection's timers and window. A transport may then give its own.
namespace weft::plan {

void size_timers(scenario::Keys& keys, const Scenario& scenario, const FabricFacts& facts,
                 NicConfig& nic) {
  constexpr Time kFirstAdaptiveRto = 4096_ns * (1 << 5);
  constexpr std::string_view kAdaptive = "nic.adaptive_retransmission";
  const Traits& traits = scenario.traits;
  RetryConfig& retry = nic.retry;
  keys.derive("nic.gap_timeout", nic.gap_timeout,
              facts.may_drop ? std::min(facts.round_trip, RetryConfig::kMaxTimeout) : 0_ps);

  const bool one_path = !nic.multiplane && (scenario.graph.switches.size() <= 1 ||
                                            (traits.routing.keeps_order && !traits.nic.sprays));
  const Time spread = one_path ? facts.round_trip / 4
                               : facts.local_round_trip + 2 * nic.congestion.telemetry.target;
  // Spines differ in how many detours they have, so their queues drift much further apart.
  const int stretch = scenario.settings.topology.takes_detours ? 4 : 1;
  const bool is_selective = nic.recovery == Recovery::Selective;
  const bool detects = facts.may_drop && is_selective && !scenario.transport().is_stateless;
  keys.derive("nic.reorder_time", retry.reorder_time,
              detects ? std::min(stretch * spread, 10'000_ms) : 0_ps);

  // A trimmed header may still be dropped. Otherwise a timer could only mistake a queue for a loss.
  const Time rto = facts.may_lose || facts.trims
                       ? kFirstAdaptiveRto
                       : std::max(RtoSchedule::kMaxAdaptive, 4 * facts.round_trip);
  keys.derive("nic.timeout", retry.timeout, std::min(rto, RetryConfig::kMaxTimeout));
  keys.derive(kAdaptive, retry.is_adaptive, facts.may_lose && !keys.given("nic.timeout"));
  if (retry.backs_off) {
    keys.exclude({kAdaptive}, "nic.transport", "where every timeout doubles the next");
    retry.is_adaptive = false;
  }

  const std::uint64_t packets =
      scenario.transport().window_round_trips * facts.packets_in(facts.round_trip) +
      (is_selective ? facts.packets_in(2 * retry.reorder_time) : 0);
  const std::uint64_t planes =
      nic.multiplane ? scenario.ports_per_nic(scenario.graph.hosts.front()) : 1;
  keys.derive(
      "nic.window", retry.window,
      std::bit_ceil(std::clamp<std::uint64_t>(packets * planes, 256, RetryConfig::kMaxWindow)));
}

void size_retries(scenario::Keys& keys, const Scenario& scenario, const Scale& scale,
                  RetryConfig& retry) {
  constexpr std::uint32_t kRcRetries = 7;
  constexpr std::uint32_t kMaxRetries = 1000;
  const RtoSchedule rto = RtoSchedule::of(retry.timeout, retry.backs_off, retry.is_adaptive);
  const bool lasts_as_nccl = retry.backs_off && !keys.given("nic.timeout");
  std::uint64_t retries =
      lasts_as_nccl ? rto.retries_to_outlast(kRcRetries * RtoSchedule::kMaxAdaptive) : kRcRetries;
  const FaultPlan& plan = scenario.faults;
  if (plan.outages > 0) {
    // A retry may fall into another outage, or meet a link that still loses packets.
    const std::size_t spare = std::min<std::size_t>(plan.outages + 1, 16);
    retries =
        std::max(retries, rto.retries_to_outlast(plan.longest_outage + scale.round_trip) + spare);
  }
  keys.derive("nic.retries", retry.retries,
              std::clamp<std::uint64_t>(retries, kRcRetries, kMaxRetries));

  if (!scenario.transport().is_reliable ||
      rto.retries_to_outlast(plan.longest_outage) <= retry.retries)
    return;
  keys.warn("nic.retries",
            fmt::format("connections may give up: a fault can stop them for {}, and they have "
                        "{} (nic.retries) from {} (nic.timeout)",
                        readable_time(plan.longest_outage),
                        count_of(retry.retries, "retry", "retries"), readable_time(retry.timeout)));
}

}  // namespace weft::plan
