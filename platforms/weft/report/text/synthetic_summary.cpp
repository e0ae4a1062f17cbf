#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/report/text/summary.h"

namespace weft::report {

void add_synthetic(Table& table, const results::Synthetic& traffic, const results::Why& why) {
  table.add({"Load", fmt::format("{:.2f}% offered, {:.2f}% accepted (+/- {:.2f}): {}",
                                 100 * traffic.offered, 100 * traffic.accepted,
                                 100 * traffic.accepted_margin,
                                 traffic.is_saturated ? "saturated" : "not saturated")});
  table.add({"", fmt::format("a port receives {:.1f} Gb/s of payload, in {:.4g} million packets a "
                             "second",
                             traffic.goodput_gbps, traffic.packets_per_second / 1e6)});
  if (!why.limits.empty()) table.add({"Limit", why.limits.front().description});
  if (const auto& latency = traffic.latency) {
    table.add({"Latency", fmt::format("mean {} (+/- {}), median {}, p99 {}, most {}",
                                      readable_time(latency->mean), readable_time(latency->margin),
                                      readable_time(latency->median), readable_time(latency->p99),
                                      readable_time(latency->max))});
    table.add({"", fmt::format("{} unloaded, and a wait of {} ({:.3f} packet times), {} of it at "
                               "the source",
                               readable_time(traffic.unloaded), readable_time(latency->wait),
                               to_ps(latency->wait) / to_ps(traffic.packet_time),
                               readable_time(latency->mean - latency->network))});
    if (traffic.is_saturated && traffic.drops == 0)
      table.add({"", "the queues keep growing, so a longer run has a longer latency"});
  }
  table.add(
      {"Measured", fmt::format("{} accepted and {} dropped, from {} to {}",
                               count_of(traffic.packets, "packet"), readable_count(traffic.drops),
                               readable_time(traffic.from), readable_time(traffic.until))});
}

}  // namespace weft::report
