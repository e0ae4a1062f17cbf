#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "weft/core/quantity.h"
#include "weft/report/text/summary.h"

namespace weft::report {

void add_why(Table& table, const results::Why& why) {
  if (why.ideal == 0_ps) return;
  const std::string achieved =
      why.achieved ? fmt::format(", of which it achieved {:.1f}%", 100 * *why.achieved) : "";
  table.add(
      {"Ideal", fmt::format("{}{} ({})", readable_time(why.ideal), achieved, why.ideal_basis)});
  if (!why.limits.empty()) table.add({"Limit", why.limits.front().description});
}

void add_latency(Table& table, const std::vector<results::Hop>& hops) {
  if (hops.empty()) return;
  const auto sum = [&hops](auto stage) {
    double picos = 0;
    for (const results::Hop& hop : hops)
      picos += hop.crossings * static_cast<double>(std::invoke(stage, hop).count());
    return Time(std::llround(picos));
  };
  const auto longest = std::ranges::max_element(
      hops, {}, [](const auto& hop) { return hop.crossings * to_ns(hop.queue); });
  const Time queues = sum(&results::Hop::queue);
  table.add({"Latency",
             fmt::format("{} a packet: cables {}, pipelines {}, serialisation {}, queues {}{}",
                         readable_time(sum(&results::Hop::total)),
                         readable_time(sum(&results::Hop::wire)),
                         readable_time(sum(&results::Hop::pipeline)),
                         readable_time(sum(&results::Hop::serialisation)), readable_time(queues),
                         queues >= 1_ns ? " (most from " + longest->name + ")" : "")});
}

}  // namespace weft::report
