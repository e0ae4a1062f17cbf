#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/plan/checks/checks.h"
#include "weft/workload/programs.h"

namespace weft::plan {
namespace {

constexpr std::string_view kDetail = "sim.detail";
constexpr std::uint64_t kMinTrustedMessage = 1_MiB;
constexpr Time kKilometreOfFibre = 5_us;

/// Keys, and sections, that loose timing follows.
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
                                          "sim.control_latency"};

/// Keys that ask for something to happen, where the rest only size or tune the chips.
constexpr std::string_view kRequests[] = {"faults",
                                          "link.loss",
                                          "sim.payload",
                                          "host.gpudirect",
                                          "reduction.engine",
                                          "sim.measure_until",
                                          "nic.tracker",
                                          "reduction.single_errors",
                                          "reduction.double_errors"};

[[noreturn]] void refuse(const scenario::Keys& keys, std::string_view key, std::string_view what,
                         std::string_view remedy = "leave it out") {
  keys.fail(key, fmt::format("loose timing does not model {}; {}, or use sim.detail: cycle", what,
                             remedy));
}

void check_keys(scenario::Keys& keys, const Scenario& scenario) {
  // The `config` of a result lists every key, so it does not say which of them its author chose.
  const bool is_config = keys.gives_every_key();
  for (const auto& [key, entry] : keys.document.entries()) {
    if (loose_timing_follows(key) || !keys.is_in_effect(key)) continue;
    const bool is_idle =
        key == scenario::kFaultsKey ? scenario.faults.listed.empty() : keys.has_default(key);
    const bool is_listed =
        is_config && !entry.from_option && std::ranges::count(kRequests, key) == 0;
    if (!is_idle && !is_listed) refuse(keys, key, key);
  }
  if (is_config) {
    keys.warn(kDetail,
              "loose timing does not model the buffers, windows, timers and congestion control "
              "that this resolved scenario lists");
  }
  keys.omit_unless(loose_timing_follows);
}

void check_mechanisms(const scenario::Keys& keys, const Scenario& scenario) {
  if (scenario.runs_programs) keys.fail(kDetail, "programs need the NIC's registers, and so cycle");
  const auto loses = [](const topology::Cable& cable) { return cable.loss.value_or(0) > 0; };
  if (std::ranges::any_of(scenario.graph.cables, loses)) {
    // link.loss replaces a topology file's values, but not those that the scenario lists.
    const bool is_listed = keys.given(scenario::kOverridesKey) || keys.given(scenario::kCablesKey);
    refuse(keys, kDetail, "the loss that some cables have",
           is_listed ? "take it out of link.overrides and topology.cables" : "set link.loss: 0");
  }
  const RoutingTraits& routing = scenario.traits.routing;
  if (!routing.is_stateless && !routing.spreads_evenly && !scenario.graph.switches.empty())
    refuse(keys, "switch.routing", scenario.settings.switches.routing + " routing");
  if (scenario.settings.topology.takes_detours)
    refuse(keys, kDetail, "a dragonfly's detours", "set topology.detours: false");
  const std::vector<workload::Flow>& flows = scenario.workload.flows;
  if (std::ranges::adjacent_find(flows, std::not_equal_to{}, &workload::Flow::lane) != flows.end())
    refuse(keys, kDetail, "arbitration between lanes", "put all flows on one");
}

/// The share of the bytes that go between two hosts in less than a trusted message at a time.
double share_in_small_messages(const workload::Workload& work) {
  double small = 0;
  double all = 0;
  for (const workload::Collective& job : work.collectives) {
    const auto bytes = static_cast<double>(job.bytes + 1) * static_cast<double>(job.calls);
    const bool is_whole =
        job.offloads.size() == 1 || !(job.kind->has_equal_parts() || job.kind->reduces_to_all());
    all += bytes;
    if (job.bytes / (is_whole ? 1 : job.ranks()) < kMinTrustedMessage) small += bytes;
  }
  for (const workload::Flow& flow : work.flows) {
    all += static_cast<double>(flow.bytes);
    if (flow.bytes < kMinTrustedMessage) small += static_cast<double>(flow.bytes);
  }
  return all > 0 ? small / all : 0;
}

}  // namespace

bool loose_timing_follows(std::string_view key) {
  return std::ranges::any_of(kFollowed, [key](std::string_view known) {
    return known.ends_with('.') ? key.starts_with(known) : key == known;
  });
}

void check_loose_timing(scenario::Keys& keys, const Scenario& scenario) {
  if (!scenario.is_loose()) return;
  check_mechanisms(keys, scenario);
  check_keys(keys, scenario);
  const auto warn = [&](std::string_view what) {
    keys.warn(kDetail, fmt::format("loose timing does not model {}", what));
  };
  if (scenario.transport().expects_loss)
    warn(fmt::format("{}'s windows and losses", scenario.transport().title));
  const auto is_long = [&](const topology::Cable& cable) {
    return scenario.latency_of(cable) >= kKilometreOfFibre;
  };
  if (scenario.settings.topology.sites.count > 1 ||
      std::ranges::any_of(scenario.graph.cables, is_long))
    warn("windows and buffers, which matter between sites and on long cables");
  if (share_in_small_messages(scenario.workload) > 0.05) {
    warn(fmt::format("packets, which matter in this workload's messages of under {}",
                     readable_size(kMinTrustedMessage)));
  }
}

}  // namespace weft::plan
