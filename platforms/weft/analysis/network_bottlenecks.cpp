#include <fmt/format.h>

#include "weft/analysis/why.h"
#include "weft/core/quantity.h"

namespace weft::analysis {
namespace {

using topology::End;
using topology::NodeKind;
using Words = Bottlenecks::Words;

/// The share of a port's packets that were resent or discarded.
double waste_at(const runtime::Outcome& outcome, const End& end) {
  if (!outcome.chips || outcome.synthetic) return 0;
  if (end.kind == NodeKind::Switch)
    return fraction(outcome.totals.discards, outcome.totals.data_packets);
  const plan::Scenario& scenario = outcome.run.scenario;
  const std::size_t card = end.port / scenario.ports_per_nic(scenario.graph.node(end));
  const NicCounters& nic = outcome.chips->hosts[end.node].cards[card].nic;
  return fraction(nic.retransmissions, nic.data_packets);
}

void weigh_links(const runtime::Outcome& outcome, Bottlenecks& bottlenecks) {
  const auto useful_time = [&](const End& end) {
    return scaled(outcome.busy(end), 1 - waste_at(outcome, end));
  };
  Time max{0};
  End busiest;
  outcome.for_each_port([&](const End& end) {
    const Time useful = useful_time(end);
    if (useful > max) busiest = end;
    max = std::max(max, useful);
  });
  std::uint64_t as_busy = 0;
  outcome.for_each_port([&](const End& end) {
    if (end != busiest && useful_time(end) >= scaled(max, 0.98)) ++as_busy;
  });
  bottlenecks.add_work("link", max, [&] {
    const std::string name = link_name(outcome.run.scenario.graph, busiest);
    const std::string others =
        as_busy > 0 ? fmt::format(", like {},", count_of(as_busy, "other")) : "";
    return Words{name, fmt::format("a link: {}{} is busy", name, others)};
  });
}

/// Follows the queues in which packets waited longest, to one that was not itself held back.
std::string source_of_backpressure(const topology::Graph& graph, const runtime::ChipStates& chips,
                                   End stalled) {
  constexpr int kMaxHops = 16;  // pauses can go round in a circle
  for (int hop = 0; hop < kMaxHops; ++hop) {
    const End& peer = graph.peer(stalled);
    if (peer.kind == NodeKind::Host || chips.switches[peer.node].aggregation)
      return graph.node(peer).name;
    PortTimes worst;
    for (End exit{peer.kind, peer.node}; exit.port < graph.node(peer).ports.size(); ++exit.port) {
      const PortTimes& times = chips.port(exit).times;
      if (times.in_chip <= worst.in_chip) continue;
      worst = times;
      stalled = exit;
    }
    if (worst.stalled < worst.busy / 10) break;
  }
  return link_name(graph, stalled);
}

// Flow control causes a stall only while the receiver's buffer is empty. Otherwise the stall is
// backpressure from whatever holds the packets in that buffer.
void weigh_flow_control(const runtime::Outcome& outcome, const runtime::ChipStates& chips,
                        Bottlenecks& bottlenecks) {
  const plan::Scenario& scenario = outcome.run.scenario;
  const topology::Graph& graph = scenario.graph;
  const Time busiest = busiest_link(outcome);
  outcome.for_each_port([&](const End& end) {
    const PortTimes& times = chips.port(end).times;
    if (times.stalled == 0_ps) return;
    const End& peer = graph.peer(end);
    const bool pauses =
        scenario.traits.flow_control.sends_pauses && !scenario.carries_cells(graph.cable_at(end));
    const char* const resource = pauses ? "pauses" : "credits";
    const auto words = [&](std::string_view cause) {
      const std::string name = link_name(graph, end);
      return Words{name, fmt::format("{}: {} {} {}", resource, name,
                                     pauses ? "is paused" : "has none", cause)};
    };
    const Time holding = chips.port(peer).times.holding;
    const Time needless = std::clamp(times.busy + times.stalled - holding, 0_ps, times.stalled);
    bottlenecks.add_stall(resource, needless, std::max(times.busy, holding), [&] {
      if (pauses) return words("while the buffer beyond is empty");
      return words(fmt::format("while the buffer beyond is empty ({}.lane_buffer)",
                               peer.kind == NodeKind::Host ? "nic" : "switch"));
    });
    bottlenecks.add_backpressure(
        resource, times.stalled, times.busy,
        busiest > 0_ps ? to_ns(times.busy) / to_ns(busiest) : 1,
        [&] { return words("by backpressure from " + source_of_backpressure(graph, chips, end)); });
  });
}

void weigh_rtl_links(const runtime::Outcome& outcome, const runtime::ChipStates& chips,
                     Bottlenecks& bottlenecks) {
  for (const End& sender : outcome.run.scenario.rtl_senders) {
    const PortTimes& times = chips.port(sender).times;
    bottlenecks.add_starvation("rtl-link", times.held, times.busy, [&] {
      const std::string name = link_name(outcome.run.scenario.graph, sender);
      return Words{name, "RTL on a link: it holds back " + name};
    });
  }
}

void weigh_switch(const runtime::Outcome& outcome, std::size_t index, Bottlenecks& bottlenecks) {
  const auto words = [&name = outcome.run.scenario.graph.switches[index].name](const char* before,
                                                                               const char* after) {
    return [&name, before, after] { return Words{name, before + name + after}; };
  };
  bottlenecks.add_work("reduction-width", outcome.switches[index].reducing,
                       words("reduction width: the engine of ", " is busy (reduction.width)"));
  if (!outcome.chips) return;
  const runtime::SwitchState& chip = outcome.chips->switches[index];
  weigh_switch_blocks(outcome, static_cast<std::uint32_t>(index), bottlenecks);
  Time stalled{0};
  for (const runtime::PortState& port : chip.ports) stalled = std::max(stalled, port.times.stalled);
  for (const TreeTimes& times : chip.trees) {
    bottlenecks.add_stall(
        "reduction-slots", times.without_slot, 0_ps,
        words("reduction slots: all operands at ", " wait for one (reduction.slots)"));
    bottlenecks.add_stall("window", times.without_window - stalled, 0_ps,
                          words("a window: results at ", " wait for ACKs (reduction.window)"));
  }
}

}  // namespace

void weigh_network(const runtime::Outcome& outcome, Bottlenecks& bottlenecks) {
  weigh_links(outcome, bottlenecks);
  if (outcome.chips) weigh_flow_control(outcome, *outcome.chips, bottlenecks);
  if (outcome.chips) weigh_rtl_links(outcome, *outcome.chips, bottlenecks);
  for (std::size_t index = 0; index < outcome.switches.size(); ++index)
    weigh_switch(outcome, index, bottlenecks);
}

}  // namespace weft::analysis
