#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "weft/plan/checks/checks.h"
#include "weft/workload/collectives/methods.h"
#include "weft/workload/programs.h"

namespace weft::plan {
namespace {

constexpr std::string_view kDetail = "sim.detail";
constexpr std::string_view kBudget = "sim.packet_budget";
constexpr Time kKilometreOfFibre = 5_us;

/// Keys, and sections, that bursts follow.
constexpr std::string_view kFollowed[] = {"weft",
                                          "fabric",
                                          "topology.",
                                          "workload.",
                                          "server.",
                                          "gpu.",
                                          "cpu.",
                                          "media.",
                                          "bill.",
                                          "pcie.",
                                          "link.rate",
                                          "link.latency",
                                          "link.length",
                                          "link.medium",
                                          "link.overrides",
                                          "switch.chip",
                                          "switch.latency",
                                          "switch.forwarding",
                                          "switch.routing",
                                          "switch.hash_queue_pair",
                                          "spine.chip",
                                          "spine.latency",
                                          "nic.chip",
                                          "nic.mtu",
                                          "nic.latency",
                                          "nic.stages.",
                                          "nic.queue_pairs",
                                          "nic.placement",
                                          "front_end.",
                                          "uet.security",
                                          "uet.security_latency",
                                          "uet.unified_header",
                                          "cells.payload",
                                          "cells.header",
                                          "cells.speedup",
                                          "host.kind",
                                          "host.nics",
                                          "host.memory_latency",
                                          "host.memory_rate",
                                          "host.cores",
                                          "host.packet_cost",
                                          "host.copy_rate",
                                          "reduction.preset",
                                          "reduction.generation",
                                          "reduction.groups",
                                          "reduction.operations",
                                          "reduction.job_quota",
                                          "reduction.group_operations",
                                          "reduction.operation_size",
                                          "reduction.streaming_threshold",
                                          "reduction.lock",
                                          "reduction.width",
                                          "reduction.depth",
                                          "reduction.trees",
                                          "sim.seed",
                                          "sim.detail",
                                          "sim.packet_budget",
                                          "sim.control_latency"};

/// Keys that ask for what only a whole run of the cycle models has.
constexpr std::string_view kNeverModelled[] = {
    "sim.payload", "reduction.engine",        "sim.measure_until",
    "nic.tracker", "reduction.single_errors", "reduction.double_errors"};

/// Keys of a host or of a NIC's many connections, which a sample's one flow for each NIC cannot
/// show.
constexpr std::string_view kNeverSampled[] = {"host.gpudirect", "uet.contexts", "uet.rekey_packets",
                                              "nic.queue_pair_cache", "nic.translation_cache"};

// The cycle models take moments for so few, whose latencies then all count.
constexpr double kFewPackets = 1 << 14;

// What these cost the cycle models, in packets.
constexpr double kPacketsOfCable = 32;
constexpr double kPacketsOfScaleUpByte = 1.0 / 64_KiB;

double packets_of(const Scenario& scenario) {
  const double each = 1.0 / scenario.settings.nic.mtu;
  const scenario::ServerSettings& server = scenario.settings.server;
  const double in_server =
      server.fabric.empty() ? kPacketsOfScaleUpByte : 1.0 / server.link.frame_payload();
  double packets = kPacketsOfCable * static_cast<double>(scenario.graph.cables.size());
  for_each_traffic(scenario.workload, [&](const workload::Traffic& traffic) {
    packets += traffic.bytes * (scenario.share_server(traffic.from, traffic.to) ? in_server : each);
  });
  for (const workload::Collective& coll : scenario.workload.collectives) {
    const auto calls = static_cast<double>(coll.calls);
    packets += calls * (coll.ranks() +
                        (coll.offloads.empty()
                             ? 0
                             : each * static_cast<double>(method_of(coll).bytes_from_trees(coll))));
  }
  return packets;
}

/// Whether over a twentieth of the bytes go in messages so short that their packets' latency
/// counts. A collective's later steps hide some of that, and under credits alone it is just that of
/// the path.
bool has_short_messages(const Scenario& scenario) {
  const workload::Workload& work = scenario.workload;
  double small = 0;
  double all = 0;
  const auto add = [&](double bytes, bool is_short) {
    all += bytes;
    small += is_short ? bytes : 0;
  };
  for (const workload::Collective& coll : work.collectives)
    add(static_cast<double>(coll.bytes + 1) * static_cast<double>(coll.calls),
        !scenario.is_lossless() && coll.bytes / coll.ranks() < 1_MiB);
  for (const workload::Flow& flow : work.flows)
    add(static_cast<double>(flow.bytes), flow.bytes < 16_MiB);
  // A model's own messages are large, or hidden by its compute. Other jobs' may be of any size.
  for (const workload::Job& job : work.jobs)
    job.activity->for_each_pair([&](auto, auto, double bytes) { add(bytes, job.memory == 0); });
  return small > all / 20;
}

class LooseCheck {
 public:
  LooseCheck(scenario::Keys& keys, Scenario& scenario)
      : keys_(keys), scenario_(scenario), packets_(packets_of(scenario)) {
    scenario.loose.is_affordable =
        packets_ <= static_cast<double>(scenario.settings.sim.packet_budget);
  }

  void check_keys() {
    std::set<std::string_view> tuned;
    for (const auto& [key, entry] : keys_.document.entries()) {
      if (loose_timing_follows(key) || !keys_.is_in_effect(key)) continue;
      if (key == scenario::kFaultsKey ? scenario_.faults.listed.empty() : keys_.has_default(key))
        continue;
      if (std::ranges::count(kNeverModelled, key) > 0)
        keys_.fail(
            key,
            fmt::format("loose timing does not model {}; leave it out, or use sim.detail: cycle",
                        key));
      if (std::ranges::count(kNeverSampled, key) > 0) need_whole_run(key, key);
      scenario_.loose.needs_packets = true;
      tuned.insert(key);
    }
    // So that the resolved scenario, run again, tunes no more than this one does.
    keys_.omit_unless(
        [&](std::string_view key) { return loose_timing_follows(key) || tuned.contains(key); });
  }

  void check_mechanisms() {
    if (scenario_.runs_programs)
      keys_.fail(kDetail, "programs need the NIC's registers, and so cycle");
    const RoutingTraits& routing = scenario_.traits.routing;
    if (!routing.is_stateless && !routing.spreads_evenly && !scenario_.graph.switches.empty())
      need_whole_run("switch.routing", scenario_.settings.switches.routing + " routing");
    if (scenario_.settings.topology.takes_detours)
      need_whole_run(kDetail, "a dragonfly's detours (topology.detours)");
    const FaultPlan& faults = scenario_.faults;
    if (!faults.scale_up.empty())
      need_whole_run(scenario::kServerFaultsKey, "faults of scale-up links");
    if (keys_.is_in_effect("server.loss") && scenario_.settings.server.loss > 0)
      need_whole_run("server.loss", "loss on scale-up links");
    if (std::ranges::count(faults.trees_lost, kNever) < std::ssize(faults.trees_lost))
      need_whole_run(scenario::kFaultsKey, "a fault that breaks an aggregation tree");
    if (faults.loses_packets && scenario_.traits.nic.tolerates_reordering &&
        scenario_.settings.faults.kind == scenario::RecoveryKind::Reroute)
      need_whole_run("recovery.kind", "sprayed packets without self-healing");
    if (std::popcount(scenario_.workload_lanes()) > 1)
      need_whole_run(kDetail, "arbitration between lanes");
    const auto is_long_or_lossy = [&](const topology::Cable& cable) {
      return scenario_.latency_of(cable) >= kKilometreOfFibre || scenario_.loss_of(cable) > 0;
    };
    scenario_.loose.needs_packets |= scenario_.transport().expects_loss ||
                                     std::ranges::any_of(scenario_.graph.cables, is_long_or_lossy);
    scenario_.loose.needs_packets |= has_short_messages(scenario_);
    scenario_.loose.needs_packets |=
        scenario_.loose.is_affordable &&
        (packets_ < kFewPackets || scenario_.settings.driver.clear_to_send);
  }

 private:
  /// For what no sample of the fabric can show.
  void need_whole_run(std::string_view key, std::string_view what) {
    scenario_.loose.needs_packets = true;
    if (scenario_.loose.is_affordable) return;
    keys_.fail(key, fmt::format("for {}, loose timing must simulate every packet, and this run has "
                                "about {:.1e}; raise {}, or simulate less of it",
                                what, packets_, kBudget));
  }

  scenario::Keys& keys_;
  Scenario& scenario_;
  double packets_;
};

}  // namespace

bool loose_timing_follows(std::string_view key) {
  return std::ranges::any_of(kFollowed, [key](std::string_view known) {
    return known.ends_with('.') ? key.starts_with(known) : key == known;
  });
}

void check_loose_timing(scenario::Keys& keys, Scenario& scenario) {
  if (!scenario.is_loose()) return keys.set_aside(kBudget, "sim.detail is cycle");
  LooseCheck check(keys, scenario);
  check.check_mechanisms();
  check.check_keys();
}

}  // namespace weft::plan
