#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/checks/checks.h"
#include "weft/workload/collectives/methods.h"
#include "weft/workload/programs.h"

namespace weft::plan {
namespace {

constexpr double kMaxPackets = 1e12;
constexpr double kLooseSaving = 1000;
constexpr double kLongestRunSeconds = 1e6;  // picoseconds overflow at 9.2e6

Location place_of(const Resolver& resolver, const workload::Traffic& traffic) {
  using Source = workload::Traffic::Source;
  if (traffic.source == Source::Collective) return resolver.collective_places[traffic.index];
  if (traffic.source == Source::Job) return resolver.job_places[traffic.index];
  const std::uint32_t line = resolver.scenario.workload.flows[traffic.index].line;
  return line > 0 ? Location{resolver.flows_source, line} : resolver.document.where("workload");
}

void check_traffic(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  bool uses_fabric = !scenario.trees.empty();
  bool uses_servers = false;
  for_each_traffic(scenario.workload, [&](const workload::Traffic& traffic) {
    if (traffic.source == workload::Traffic::Source::Job &&
        scenario.workload.jobs[traffic.index].is_elsewhere)
      return;
    const bool is_local = scenario.share_server(traffic.from, traffic.to);
    (is_local ? uses_servers : uses_fabric) = true;
    for (const std::uint32_t host : {traffic.from, traffic.to}) {
      if (is_local || scenario.lacks_nic.empty() || !scenario.lacks_nic[host]) continue;
      throw InputError(place_of(resolver, traffic),
                       "host {} has no NIC (server.nics), and only a library's collectives send "
                       "through another GPU's",
                       host);
    }
    if (is_local || !scenario.rails(traffic.from, traffic.to).empty()) return;
    throw InputError(place_of(resolver, traffic),
                     fmt::format("no path leads from host {} ({}) to host {} ({})", traffic.from,
                                 scenario.graph.hosts[traffic.from].name, traffic.to,
                                 scenario.graph.hosts[traffic.to].name));
  });
  if (!scenario.has_workload || scenario.is_synthetic()) return;
  for (const workload::Collective& coll : scenario.workload.collectives) {
    if (!scenario.lacks_nic.empty() && !coll.offloads.empty() &&
        coll.library == workload::Library::None)
      resolver.fail("server.nics", "without a library, SHARP needs a NIC for every GPU");
  }
  if (uses_servers && !uses_fabric && resolver.settings.server.fabric.empty())
    resolver.warn("workload.kind", "no traffic leaves a server, so the fabric is idle");
  const bool has_listed = !scenario.workload.collectives.empty() && scenario.workload.jobs.empty();
  // Serving's calls inside a server are not traffic.
  const bool has_other_work =
      std::ranges::any_of(scenario.workload.jobs, [](const workload::Job& job) {
        return job.is_elsewhere || job.measure == workload::Measure::FirstToken;
      });
  if (!has_listed && !has_other_work && bytes_moved(scenario.workload) == 0)
    resolver.warn("workload.kind", "the workload sends no data");
}

// A rank pays at least these for each call, one call after another.
void check_overheads(const Resolver& resolver) {
  const scenario::WorkloadSettings& wanted = resolver.settings.workload;
  for (const workload::Collective& job : resolver.scenario.workload.collectives) {
    const double each = workload::to_seconds(wanted.launch_overhead + wanted.message_overhead +
                                             std::max(job.enqueue_time, job.kernel_time));
    if (each * static_cast<double>(job.calls) <= workload::to_seconds(workload::kLatestStart))
      continue;
    resolver.fail(
        wanted.launch_overhead >= wanted.message_overhead ? "workload.launch_overhead"
                                                          : "workload.message_overhead",
        count_of(job.calls, "call") + " would outlast the limit of 100,000 s of simulated time");
  }
}

}  // namespace

void check_amount_of_work(const Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  double bytes = 0;
  double packets = 0;
  const auto add = [&](double more, std::uint64_t piece) {
    bytes += more;
    packets +=
        more / static_cast<double>(std::min<std::uint64_t>(piece, resolver.settings.nic.mtu));
  };
  for (const workload::Flow& flow : scenario.workload.flows)
    add(static_cast<double>(flow.bytes), 1_GiB);
  for (const workload::Collective& job : scenario.workload.collectives) {
    add(method_of(job).bytes_moved(job) * static_cast<double>(job.calls),
        job.offloads.empty() ? job.chunk_bytes : job.offloads.front().segment_bytes);
  }
  for (std::size_t index = 0; index < scenario.workload.jobs.size(); ++index) {
    const workload::Job& job = scenario.workload.jobs[index];
    job.activity->for_each_pair([&](auto, auto, double more) { add(more, 1_GiB); });
    if (job.activity->own_seconds() * job.noise.slowdown * (1 + job.noise.jitter) >
        workload::to_seconds(workload::kLatestStart)) {
      throw InputError(resolver.job_places[index],
                       "the job would outlast the limit of 100,000 s of simulated time");
    }
  }
  if (packets > kMaxPackets * (scenario.is_loose() ? kLooseSaving : 1)) {
    resolver.fail("workload.size",
                  fmt::format("the workload is {:.1e} packets, over the limit of {:.0e}", packets,
                              kMaxPackets * (scenario.is_loose() ? kLooseSaving : 1)));
  }
  const auto check_rate = [&](Rate rate) {
    if (8 * bytes / static_cast<double>(rate.bits_per_second) > kLongestRunSeconds) {
      resolver.fail("workload.size",
                    fmt::format("at {} the workload could outlast the limit of {:.0e} s "
                                "of simulated time",
                                format_rate(rate), kLongestRunSeconds));
    }
  };
  for (const topology::Cable& cable : scenario.graph.cables) check_rate(scenario.rate_of(cable));
  if (!scenario.graph.scale_up.server_of_host.empty())
    check_rate(resolver.settings.server.link.rate);
}

void check_feasible(Resolver& resolver) {
  check_traffic(resolver);
  check_amount_of_work(resolver);
  check_overheads(resolver);
}

}  // namespace weft::plan
