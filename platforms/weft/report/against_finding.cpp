#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/report/against.h"

namespace weft::report {
namespace {

using readers::NcclSweep;

constexpr double kClose = 0.1;

std::string error_at(const AgainstRow& row) {
  return fmt::format("{:+}% at {}", std::llround(100 * row.error()),
                     readable_size(row.measured.bytes));
}

bool is_close(const AgainstRow& row) { return std::abs(row.error()) <= kClose; }

/// How the measured time grows between this size and one at least 1.5 times apart from it, as a
/// power of the size: 0 where latency is all, and 1 where bandwidth is.
std::optional<double> growth_at(const NcclSweep& log, const NcclSweep::Point& point) {
  const auto apart = [&](const NcclSweep::Point& other) {
    return std::log(static_cast<double>(other.bytes) / static_cast<double>(point.bytes));
  };
  const NcclSweep::Point* nearest = nullptr;
  for (const NcclSweep::Point& other : log.points) {
    const double distance = std::abs(apart(other));
    if (distance < std::log(1.5)) continue;
    if (nearest == nullptr || distance < std::abs(apart(*nearest))) nearest = &other;
  }
  if (nearest == nullptr) return std::nullopt;
  return std::log(nearest->nanoseconds / point.nanoseconds) / apart(*nearest);
}

std::string headline(const std::vector<AgainstRow>& rows) {
  if (rows.size() == 1) return fmt::format("The simulated time is off by {}.", error_at(rows[0]));
  return fmt::format(
      "The simulated time is within 10% of the measured at {} of {} sizes; it is off by {} and {}.",
      std::ranges::count_if(rows, is_close), rows.size(), error_at(rows.front()),
      error_at(rows.back()));
}

bool stays_in_servers(const plan::Scenario& scenario) {
  return std::ranges::all_of(scenario.workload.collectives, [&](const workload::Collective& job) {
    return std::ranges::all_of(
        job.hosts, [&](std::uint32_t host) { return scenario.share_server(host, job.hosts[0]); });
  });
}

std::string on_the_set_up(const NcclSweep& log, const workload::Collective& job) {
  if (log.groups.empty() && job.ranks() != log.ranks) {
    return fmt::format(
        " The log has {} and the simulation {}, so they are not the same collective.",
        count_of(log.ranks, "rank"), job.ranks());
  }
  const readers::NcclPlacement& placement = log.placement;
  if (placement.hosts.empty())
    return " The log does not say which ranks share a server (server.gpus).";
  if (placement.domain_count() > 1) return {};
  return fmt::format(" All ranks {} in one {}, so the log measures no fabric.",
                     placement.assumed.empty() ? "were" : "are taken to be",
                     placement.host_count() == 1 ? "server" : "NVLink domain");
}

std::string on_bandwidth(const AgainstRow& row, const NcclSweep& log,
                         const plan::Scenario& scenario) {
  std::string text =
      fmt::format(" At {} the log reaches {:.3g} GB/s and the simulation {:.3g}",
                  readable_size(row.measured.bytes), row.measured.bus_bandwidth, row.bus_bandwidth);
  if (stays_in_servers(scenario)) {
    text += fmt::format(", with NVLinks of {} (gpu.chip, server.rate).",
                        format_rate(scenario.settings.server.link.rate));
  } else {
    text += fmt::format(
        ", with links of {}. A log names neither its fabric nor its NICs, so those are as "
        "described by --fabric, link.rate, server.nics and the topology.",
        format_rate(scenario.settings.link.rate));
  }
  if (row.error() < 0 && log.placement.domains != log.placement.hosts &&
      !log.placement.assumed.empty())
    text += " The NVLink domains may also be smaller than assumed (server.gpus).";
  return text;
}

std::string on_the_middle(const std::vector<AgainstRow>& rows) {
  const auto size_of_error = [](const AgainstRow& row) { return std::abs(row.error()); };
  const AgainstRow& worst = *std::ranges::max_element(rows, {}, size_of_error);
  const double at_ends = std::max(size_of_error(rows.front()), size_of_error(rows.back()));
  if (size_of_error(worst) < at_ends + kClose) return {};
  return fmt::format(
      " The error is greatest in between, {}. Releases of NCCL differ in the sizes at which they "
      "change algorithm and protocol.",
      error_at(worst));
}

}  // namespace

std::string against_finding(const NcclSweep& log, const plan::Scenario& scenario,
                            const std::vector<AgainstRow>& rows) {
  if (rows.empty()) return "No size was simulated to its end.";
  std::string text = headline(rows) + on_the_set_up(log, scenario.workload.collectives.front());
  if (growth_at(log, rows.back().measured).value_or(1) < 0.8) {
    text +=
        " The measured bandwidth still rises at the largest size, so the links' rate is not "
        "tested.";
  } else if (!is_close(rows.back())) {
    text += on_bandwidth(rows.back(), log, scenario);
  }
  return text + on_the_middle(rows);
}

}  // namespace weft::report
