#include "weft/core/clock.h"
#include "weft/loose/network.h"

namespace weft::loose {

using topology::End;
using topology::NodeKind;

Route Network::tree_route(std::uint32_t tree, TreeUse use, std::uint32_t segment_bytes) {
  const scenario::Settings& settings = scenario_.settings;
  Packet packet;
  packet.opcode = Opcode::Send;
  packet.framing = Framing::Aggregation;
  packet.payload_bytes = segment_bytes;
  const std::uint32_t wire_bytes =
      wire::bytes(scenario_.protocol(), packet) + wire::gap(scenario_.protocol());
  const double wire_share = static_cast<double>(wire_bytes) / segment_bytes;

  Route route{.is_tree = true};
  std::vector<Time> round_trips;  // by node: from the farthest member, through it, and back
  for (const topology::TreeNode& node : scenario_.trees[tree].nodes) {
    Time farthest{0};
    for (const topology::TreeChild& child : node.children) {
      const End down{NodeKind::Switch, node.switch_index, child.port};
      const End& up = graph_.peer(down);
      if (use != TreeUse::Down) add_tree_edge(route, up, wire_share);
      if (use != TreeUse::Up) add_tree_edge(route, down, wire_share);
      farthest =
          std::max(farthest, (child.is_member ? 0_ps : round_trips[child.index]) +
                                 crossing(up, wire_bytes, true) + crossing(down, wire_bytes, true));
    }
    EngineConfig engine = settings.engines.datapath;
    engine.children = static_cast<std::uint32_t>(node.children.size());
    const std::uint32_t first_tree = scenario_.trees[tree].engines[round_trips.size()];
    const Clock clock(scenario_.config_of(node.switch_index).clock);
    const Time segment = clock.time_of(engine.beats(segment_bytes));
    if (use != TreeUse::Down)
      route.add(engines_[{first_tree, node.switch_index}], picos_a_byte(segment, segment_bytes),
                Place::Inside);
    round_trips.push_back(farthest + segment + clock.time_of(engine.latency(0)));
  }
  route.latency =
      round_trips.back() + scenario_.time_in_host() + settings.nic.latency_of(NicPath::Send);
  return route;
}

// Sprayed traffic avoids a busy link, so a tree edge's load is spread over the link's class.
void Network::add_tree_edge(Route& route, const End& from, double wire_share) {
  add_link(route, from, wire_share);
  if (from.kind == NodeKind::Host) add_card(route, from, true, 1);
  if (graph_.peer(from).kind == NodeKind::Host) add_card(route, graph_.peer(from), false, 1);
  const std::uint32_t link_class =
      spray_ ? spray_->class_of(link_from(graph_, from)) : LinkClasses::kNone;
  if (link_class == LinkClasses::kNone) return;
  route.add(classes_[link_class],
            wire_share * picos_a_byte(scenario_.rate_of(graph_.cable_at(from))) /
                spray_->members(link_class),
            Place::Inside);
}

}  // namespace weft::loose
