#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/report/text/summary.h"

namespace weft::report {
namespace {

constexpr std::size_t kMaxShown = 8;

std::string cost_line(const results::FaultCost& cost, bool has_connections) {
  std::vector<std::string> parts;
  if (cost.reroute) parts.push_back("rerouted in " + readable_time(*cost.reroute));
  if (has_connections) {
    parts.push_back(!cost.recovery         ? "no recovery before the end"
                    : cost.recovery > 0_ps ? "recovered in " + readable_time(*cost.recovery)
                                           : "no host had to resend");
  }
  if (cost.lost_bytes > 0U)
    parts.push_back(readable_size(cost.lost_bytes.value_or(0)) + " of goodput lost");
  std::vector<std::string> rates;
  for (const auto& [rate, when] : {std::pair{cost.goodput_before, "before"},
                                   {cost.goodput_during, "during"},
                                   {cost.goodput_after, "after"}}) {
    if (rate) rates.push_back(fmt::format("{:.1f} {}", *rate, when));
  }
  const char* const lead = parts.empty() ? "in Gb/s, " : "; in Gb/s, ";
  return fmt::format("{}{}{}", fmt::join(parts, ", "), rates.empty() ? "" : lead,
                     fmt::join(rates, ", "));
}

}  // namespace

void add_faults(Table& table, const plan::Scenario& scenario, const results::Results& results) {
  constexpr std::string_view kVerbs[] = {"went down", "came up", "began to flap", "slowed",
                                         "began to corrupt packets"};
  const std::vector<results::FaultCost>& costs = results.faults;
  for (std::size_t index = 0; index < std::min(costs.size(), kMaxShown); ++index) {
    const plan::Fault& fault = scenario.faults.listed[index];
    const bool is_late = results.status == results::Status::Complete && fault.at >= results.finish;
    table.add({"Fault", fmt::format("at {}, {} {}{}", readable_time(fault.at), fault.target,
                                    kVerbs[static_cast<int>(fault.state)],
                                    is_late ? ", after the workload had ended" : "")});
    if (!is_late && fault.state != scenario::FaultState::Up && !scenario.runs_programs)
      table.add({"", cost_line(costs[index], !scenario.is_synthetic())});
  }
  if (costs.size() > kMaxShown)
    table.add({"", fmt::format("and {} more, which --json lists", costs.size() - kMaxShown)});
}

}  // namespace weft::report
