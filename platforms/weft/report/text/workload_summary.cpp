#include <fmt/format.h>

#include <cmath>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/report/text/summary.h"

namespace weft::report {
namespace {

/// In GB/s.
double host_bandwidth(const plan::Scenario& scenario) {
  return static_cast<double>(scenario.rate_of(scenario.graph.hosts.front()).bits_per_second) / 8e9;
}

}  // namespace

std::string split_sentence(Time time, const workload::TimeSplit& split, std::optional<Time> bound) {
  const std::string hosts =
      split.cpu > 0_ps ? "CPU " + readable_time(split.cpu)
                       : fmt::format("GPU {}, proxy {}, NVLink {}", readable_time(split.gpu),
                                     readable_time(split.proxy), readable_time(split.nvlink));
  const std::string parts =
      fmt::format("{} a call: launch {}, {}, fabric {}. ", readable_time(time),
                  readable_time(split.launch), hosts, readable_time(split.fabric));
  if (!bound) return parts + (split.fabric == 0_ps ? "A faster network would not help" : "");
  return parts + fmt::format(
                     "With no library it would take {}, the fabric's bound. A faster network could "
                     "save at most {:.0f}%",
                     readable_time(*bound),
                     time > 0_ps ? 100 * to_ps(split.fabric) / to_ps(time) : 0);
}

void add_job_list(Table& table, const plan::Scenario& scenario) {
  constexpr std::size_t kLongestList = 60;
  if (!scenario.lists.contains(scenario::kJobsKey)) return;
  for (const workload::Job& job : scenario.workload.jobs) {
    const std::string hosts = scenario::format_ranges(job.hosts);
    table.add({"", fmt::format("{}: {}; on {}", quote(job.name), job.summary,
                               hosts.size() <= kLongestList ? "hosts " + hosts
                                                            : count_of(job.ranks(), "host"))});
  }
}

void add_collectives(Table& table, const plan::Scenario& scenario,
                     const std::vector<results::Collective>& collectives) {
  constexpr std::size_t kMaxShown = 16;
  const bool listed = scenario.lists.contains(scenario::kCollectivesKey);
  const bool is_single = !listed && collectives.size() == 1 && scenario.workload.jobs.size() <= 1;
  std::uint64_t wrong = 0;
  bool bus_is_inflated = false;
  bool exceeds_a_nic = false;
  const auto add_split = [&](const char* label, const results::Collective& item) {
    if (item.split) table.add({label, split_sentence(item.time.value(), *item.split, item.bound)});
  };
  for (std::size_t index = 0; index < collectives.size(); ++index) {
    const results::Collective& item = collectives[index];
    wrong += item.wrong.value_or(0);
    bus_is_inflated |=
        item.time && item.tree == "streaming" && item.bus_factor > 1 && (listed || is_single);
    if (!listed && !is_single) continue;
    if (index == kMaxShown)
      table.add({"", fmt::format("and {} more, which --json lists", collectives.size() - index)});
    if (index >= kMaxShown) continue;
    exceeds_a_nic |= !scenario.graph.scale_up.server_of_host.empty() &&
                     item.bus_bandwidth() > host_bandwidth(scenario);
    const std::string bandwidth = fmt::format("algorithm {:.2f} GB/s, bus {:.2f} GB/s",
                                              item.algorithm_bandwidth(), item.bus_bandwidth());
    if (listed) {
      table.add({fmt::format("{}{}", index + 1, item.job ? " " + quote(*item.job) : ""),
                 item.description});
      table.add({"", !item.time ? "did not finish"
                                : fmt::format("{} from {}{}", readable_time(*item.time),
                                              readable_time(item.start.value()),
                                              item.bytes > 0 ? "; " + bandwidth : "")});
    } else if (item.time && item.bytes > 0) {
      table.add({"Bandwidth", bandwidth});
    }
    if (listed) add_split("", item);
  }
  if (bus_is_inflated) {
    table.add({"",
               "bus bandwidth counts what a ring would send; SHARP sends the vector once, so the "
               "figure can pass the link rate"});
  }
  if (collectives.empty()) return;
  if (exceeds_a_nic)
    table.add(
        {"", "bus bandwidth passes a NIC's rate because part of the traffic stays inside servers"});
  if (is_single) add_split("Time", collectives.front());
  const std::optional<std::string>& digest = collectives.front().digest;
  table.add(
      {"Data", !scenario.settings.nic.carries_payload
                   ? "not carried (sim.payload is off)"
                   : count_of(wrong, wrong == 0 ? "wrong element" : "wrong or missing element") +
                         (is_single && digest ? ", digest " + *digest : "")});
}

}  // namespace weft::report
