#include <fmt/format.h>

#include "weft/analysis/analysis.h"
#include "weft/core/quantity.h"

namespace weft::analysis {
namespace {

/// Calls visit(from, to, lane, sender's state, receiver's state) for each lane of each direction.
template <class Visit>
void for_each_lane(const topology::Graph& graph, const runtime::ChipStates& chips, Visit visit) {
  for (const topology::Cable& cable : graph.cables) {
    const runtime::PortState& a = chips.port(cable.a);
    const runtime::PortState& b = chips.port(cable.b);
    for (std::size_t lane = 0; lane < std::max(a.lanes.size(), b.lanes.size()); ++lane) {
      visit(cable.a, cable.b, lane, a.lane(lane), b.lane(lane));
      visit(cable.b, cable.a, lane, b.lane(lane), a.lane(lane));
    }
  }
}

void add_aggregation_waits(const topology::Graph& graph, const runtime::ChipStates& chips,
                           std::vector<std::string>& lines) {
  for (std::uint32_t index = 0; index < chips.switches.size(); ++index) {
    for (const auto& [port, what] : chips.switches[index].waits) {
      const topology::End peer = graph.peer({topology::NodeKind::Switch, index, port});
      lines.push_back(fmt::format("the aggregation node of {} waits on {} for {}",
                                  graph.switches[index].name, graph.node(peer).name, what));
    }
  }
}

void add_blocked_lanes(const plan::Scenario& scenario, const runtime::ChipStates& chips,
                       std::vector<std::string>& lines) {
  const topology::Graph& graph = scenario.graph;
  for_each_lane(
      graph, chips,
      [&](const topology::End& from, const topology::End& to, std::size_t lane,
          const FlowControl::LaneAudit& sender, const FlowControl::LaneAudit& /*receiver*/) {
        if (sender.queued_packets == 0) return;
        const bool pauses = scenario.port_config(from).lossless != 0;
        lines.push_back(fmt::format(
            "{} holds {} on {} {} and {} {}", graph.port_name(from),
            count_of(sender.queued_packets, "packet"), pauses ? "priority" : "lane", lane,
            pauses ? "is paused by" : "waits for credits from", graph.port_name(to)));
      });
}

std::string name_hosts(const runtime::RunState& run, const std::vector<std::uint32_t>& hosts) {
  constexpr std::size_t kMaxNamed = 16;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < std::min(hosts.size(), kMaxNamed); ++index)
    names.push_back(run.host_name(hosts[index]));
  return fmt::format("{}{}", fmt::join(names, ", "),
                     hosts.size() > kMaxNamed
                         ? fmt::format(" and {} more, which --json lists", hosts.size() - kMaxNamed)
                         : "");
}

}  // namespace

results::Accounting audit(const topology::Graph& graph, const runtime::ChipStates& chips,
                          std::vector<std::string>& problems) {
  results::Accounting sums = chips.accounting;
  for_each_lane(
      graph, chips,
      [&](const topology::End& from, const topology::End& to, std::size_t lane,
          const FlowControl::LaneAudit& sender, const FlowControl::LaneAudit& receiver) {
        sums.packets_held += sender.queued_packets;
        sums.credits_held += receiver.buffered;
        if (sender.available == receiver.grantable) return;
        problems.push_back(fmt::format("{} has {} on lane {}, but {} has room for {}",
                                       graph.port_name(from), count_of(sender.available, "credit"),
                                       lane, graph.port_name(to), receiver.grantable));
      });
  if (chips.packets_in_use != sums.packets_held) {
    problems.push_back(fmt::format("the process holds {}, but the chips hold {}",
                                   count_of(chips.packets_in_use, "packet"), sums.packets_held));
  }
  return sums;
}

void check_balance(const results::Accounting& sums, bool finished,
                   std::vector<std::string>& problems) {
  if (sums.packets_made != sums.packets_received + sums.packets_dropped + sums.packets_held) {
    problems.push_back(fmt::format("{} were made, but {} were received, {} dropped and {} held",
                                   count_of(sums.packets_made, "packet"), sums.packets_received,
                                   sums.packets_dropped, sums.packets_held));
  }
  if (finished && sums.packets_held + sums.cells_held + sums.credits_held + sums.slots_held > 0) {
    problems.push_back(
        fmt::format("the workload finished, but the chips still hold {}, {}, {} and {}",
                    count_of(sums.packets_held, "packet"), count_of(sums.cells_held, "cell"),
                    count_of(sums.credits_held, "credit"), count_of(sums.slots_held, "slot")));
  }
}

std::vector<std::string> explain_stall(const runtime::Outcome& outcome) {
  std::vector<std::string> lines;
  for (const runtime::HostMeasurements& host : outcome.hosts)
    std::ranges::copy(host.software.failures, std::back_inserter(lines));
  if (outcome.chips) add_aggregation_waits(outcome.run.scenario.graph, *outcome.chips, lines);
  for (const runtime::HostMeasurements& host : outcome.hosts)
    std::ranges::copy(host.software.waits, std::back_inserter(lines));
  if (outcome.chips) add_blocked_lanes(outcome.run.scenario, *outcome.chips, lines);
  return lines;
}

std::vector<std::string> explain_partitions(const runtime::RunState& run) {
  std::vector<std::string> lines;
  for (const auto& [from, until, cut_off] : run.scenario.faults.partitions) {
    const std::string when = fmt::format("from {}{}", readable_time(from),
                                         until == kNever ? "" : " until " + readable_time(until));
    if (!cut_off.hosts.empty()) {
      lines.push_back(fmt::format("the fabric is partitioned {}, with {} cut off: {}", when,
                                  count_of(cut_off.hosts.size(), "host"),
                                  name_hosts(run, cut_off.hosts)));
    }
    if (cut_off.partly.empty()) continue;
    lines.push_back(
        fmt::format("{}, {} cut off on some ports{}: {}", when,
                    count_of(cut_off.partly.size(), "host is", "hosts are"),
                    run.scenario.settings.nic.multiplane
                        ? ""
                        : ", and only nic.multiplane moves a connection to another port",
                    name_hosts(run, cut_off.partly)));
  }
  return lines;
}

}  // namespace weft::analysis
