#pragma once

#include "weft/plan/resolver.h"

namespace weft::plan {

/// The graph with its cables, chips, servers and faults.
void plan_network(Resolver& resolver);

// Its steps.
void resolve_topology(Resolver& resolver);
void resolve_links(Resolver& resolver);
void resolve_servers(Resolver& resolver);

/// Applies what the topology's file says of the scale-up links, and with `has_gpu` the preset of
/// gpu.chip.
void apply_gpu(Resolver& resolver, bool has_gpu);

/// The same, once the workload is known.
void resolve_scale_up_links(Resolver& resolver, bool has_gpu);

/// Once the GPU's preset has been applied: the scale-up fabric's links and switches, or its mesh.
void resolve_scale_up_fabric(Resolver& resolver);

/// Once jobs have their hosts.
void resolve_front_end(Resolver& resolver);

/// Reads switch.config, and gives its settings to the keys and the cables that lack their own.
void resolve_switch_config(Resolver& resolver);

/// The first needs the size of packets, and comes before buffers are sized. The second needs
/// routes.
void resolve_rtl_links(Resolver& resolver);
void check_rtl_links(Resolver& resolver);

/// Builds the graph of a generated kind, and returns its description. Throws ShapeError.
std::string generate_topology(Resolver& resolver);

/// Once every cable has its medium: sets the figures of those in use, and reports on them.
void resolve_media(Resolver& resolver);

/// Builds the graph that topology.switches and topology.cables list.
void read_listed_graph(Resolver& resolver);

/// Gives cables the values that topology.cables and link.overrides have for them.
void override_cables(Resolver& resolver);

Rate default_link_rate(const Resolver& resolver, std::uint32_t ports_per_nic, bool has_switches);

/// The ports that traffic engineering picks, if the routing policy reads them.
void engineer_traffic(Resolver& resolver);

}  // namespace weft::plan
