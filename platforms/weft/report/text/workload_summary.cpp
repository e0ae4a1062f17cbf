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

std::string times_of(const results::Job& job, const results::Job::Times& times) {
  if (job.count == 1) return readable_time(times.mean);
  return fmt::format("mean {} of {}; median {}, p99 {}, most {}", readable_time(times.mean),
                     readable_count(job.count), readable_time(times.median),
                     readable_time(times.p99), readable_time(times.max));
}

void add_job(Table& table, const results::Job& job, std::string heading) {
  const auto add = [&](const std::string& text) { table.add({std::exchange(heading, ""), text}); };
  const std::string what = job.name_of_time();
  if (!job.times) return add("no " + what + " was measured");
  add(what + " " + times_of(job, *job.times));
  if (job.computing && job.exposed) {
    add(fmt::format(
        "a rank's step: compute {}, exposed communication {} ({:.1f}%)",
        readable_time(*job.computing), readable_time(*job.exposed),
        job.times->mean > 0_ps ? 100 * to_ns(*job.exposed) / to_ns(job.times->mean) : 0));
  }
  if (job.tokens_a_second)
    add(fmt::format("{} {}tokens a second", readable_count(std::llround(*job.tokens_a_second)),
                    job.computing ? "" : "prompt "));
  if (const auto slowdown = job.slowdown())
    add(fmt::format("{:.3f} times its mean alone, {}", *slowdown,
                    readable_time(job.mean_alone.value())));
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

void add_jobs(Table& table, const std::vector<results::Job>& jobs) {
  for (const results::Job& job : jobs)
    add_job(table, job, jobs.size() == 1 ? "Job" : quote(job.name));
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
