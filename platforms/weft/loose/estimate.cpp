#include "weft/loose/estimate.h"

#include <cmath>

#include "weft/plan/workload/alone.h"
#include "weft/workload/collectives/methods.h"

namespace weft::loose {
namespace {

using workload::Collective;

struct RunAlone {
  RunAlone(plan::Scenario& scenario, Network::Inside inside, Hosts::Traffic* traffic = nullptr)
      : run(scenario),
        network(run, inside),
        mover(calendar, network, 0, nullptr),
        hosts(run, calendar, network, mover, merge_slices(scenario), traffic) {
    run.traces_paths = false;
  }

  Time time_call() {
    calendar.run_before(kNever);
    return run.collectives.front().time_of(run.scenario.workload.collectives.front()).value();
  }

  /// Runs until so many bytes have been booked, and returns how many have.
  double deliver(double bytes) {
    const auto delivered = [this] { return static_cast<double>(hosts.totals().delivered_bytes); };
    while (delivered() < bytes && calendar.next_event() != kNever)
      calendar.run_before(calendar.next_event() + 1_ps);
    return delivered();
  }

  runtime::RunState run;
  Calendar calendar;
  Network network;
  Mover mover;
  Hosts hosts;
};

/// `time_of` runs the scenario, and is told what share of the whole call that is.
Time extrapolate(plan::Scenario& scenario, const std::function<Time(double share)>& time_of) {
  Collective& coll = scenario.workload.collectives.front();
  const std::optional<workload::Method::Loop> loop = method_of(coll).loop();
  const std::uint64_t filled = loop ? loop->depth * loop->bytes : 0;
  const std::uint64_t paced =
      loop ? filled + std::min<std::uint64_t>(loop->depth, 8) * loop->bytes : 0;
  if (!loop || coll.bytes <= filled + paced) return time_of(1);

  const std::shared_ptr<const workload::Method> whole = coll.custom;
  const auto time_at = [&](std::uint64_t bytes) {
    coll.custom = whole->cut_to(coll, bytes);
    return to_ps(time_of(static_cast<double>(bytes) / static_cast<double>(coll.bytes)));
  };
  const double first = time_at(filled);
  const double pace = (time_at(paced) - first) / static_cast<double>(paced - filled);
  coll.custom = whole;
  return Time(std::llround(first + pace * static_cast<double>(coll.bytes - filled)));
}

CallProfile take_profile(const RunAlone& alone, const Hosts::Traffic& traffic, double share,
                         std::uint64_t earlier_packets = 0) {
  const Collective& coll = alone.run.scenario.workload.collectives.front();
  const auto whole = [share](std::uint64_t part) {
    return static_cast<std::uint64_t>(std::llround(static_cast<double>(part) / share));
  };
  CallProfile profile;
  std::map<std::uint32_t, std::uint32_t> rank_of;
  for (const std::uint32_t host : coll.hosts) {
    rank_of[host] = static_cast<std::uint32_t>(profile.ranks.size());
    const runtime::HostMeter& meter = alone.run.runners[host]->meter();
    const Hosts::Received& received = alone.hosts.received(host);
    const CallProfile::Rank& rank = profile.ranks.emplace_back(
        CallProfile::Rank{whole(meter.fabric_bytes_sent),
                          whole(meter.scale_up_bytes_sent),
                          {whole(received.from_fabric), whole(received.in_server)}});
    profile.totals.delivered_bytes += rank.received.from_fabric + rank.received.in_server;
    profile.totals.scale_up_bytes += rank.received.in_server;
  }
  profile.totals.data_packets = whole(alone.hosts.totals().data_packets - earlier_packets);
  for (const auto& [edge, bytes] : traffic.writes) {
    const std::uint32_t stream = edge.stream - std::min(edge.stream, coll.first_stream);
    profile.writes[{rank_of.at(edge.from), rank_of.at(edge.to), stream, edge.is_tagged}] +=
        whole(bytes);
  }
  const std::vector<std::uint32_t> trees = trees_of(coll);
  for (const auto& [use, bytes] : traffic.aggregates) {
    const auto place =
        static_cast<std::uint32_t>(std::ranges::find(trees, use.tree) - trees.begin());
    profile.aggregates[{place, use.use, use.segment_bytes}] = whole(bytes);
  }
  return profile;
}

/// A ring's steps are all alike, so a few give its pace.
constexpr double kRingSteps = 16;

bool is_long_ring(const Collective& coll) {
  return coll.algorithm == workload::kRing && !coll.kind->has_root() &&
         coll.bytes >= 1_KiB * coll.ranks() && coll.ranks() > 4 * kRingSteps;
}

Time time_ring(plan::Scenario& scenario, CallProfile& profile) {
  const Collective& coll = scenario.workload.collectives.front();
  const std::optional<workload::Method::Loop> loop = method_of(coll).loop();
  const double loops =
      loop ? std::max(static_cast<double>(coll.bytes) / static_cast<double>(loop->bytes), 1.0) : 1;
  const double all = method_of(coll).bytes_moved(coll),
               step = all / loops / (coll.kind->bus_factor(coll.ranks()) * coll.ranks());
  Hosts::Traffic traffic;
  RunAlone run(scenario, Network::Inside::Unlimited, &traffic);
  const double settled = run.deliver(kRingSteps * step);
  const Time start = run.calendar.now();
  // At first, some links run ahead of others.
  traffic = {};
  for (const std::uint32_t host : coll.hosts) {
    runtime::HostMeter& meter = run.run.runners[host]->meter();
    meter.fabric_bytes_sent = meter.scale_up_bytes_sent = 0;
    run.hosts.received(host) = {};
  }
  const std::uint64_t packets = run.hosts.totals().data_packets;
  const double sampled = run.deliver(2 * kRingSteps * step);
  profile = take_profile(run, traffic, (sampled - settled) / all, packets);
  return start +
         workload::scaled(run.calendar.now() - start, (all + step - settled) / (sampled - settled));
}

}  // namespace

Time estimate(plan::Scenario& scenario) {
  return extrapolate(scenario, [&](double /*share*/) {
    return RunAlone(scenario, Network::Inside::Healthy).time_call();
  });
}

CallProfile profile_of(const Collective& coll, plan::Scenario& alone) {
  plan::keep_only(alone, coll);
  CallProfile profile;
  const Time time =
      is_long_ring(coll) ? time_ring(alone, profile) : extrapolate(alone, [&](double share) {
        Hosts::Traffic traffic;
        RunAlone run(alone, Network::Inside::Unlimited, &traffic);
        const Time part = run.time_call();
        profile = take_profile(run, traffic, share);
        return part;
      });
  profile.time = time - coll.enqueue_time - coll.kernel_time;
  return profile;
}

Time finish_of_bursts(plan::Scenario& scenario) {
  RunAlone alone(scenario, Network::Inside::Healthy);
  alone.calendar.run_before(kNever);
  return std::ranges::max(alone.run.flows, {}, &results::Flow::finish).finish.value();
}

std::vector<std::uint32_t> trees_of(const Collective& coll) {
  std::vector<std::uint32_t> trees;
  for (const workload::Offload& offload : coll.offloads)
    trees.insert(trees.end(), offload.trees.begin(), offload.trees.end());
  return trees;
}

}  // namespace weft::loose
