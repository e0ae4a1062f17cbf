#pragma once

#include "weft/plan/faults/fault_plan.h"
#include "weft/plan/synthetic/synthetic_plan.h"
#include "weft/plan/traits.h"
#include "weft/scenario/keys.h"
#include "weft/topology/aggregation_tree.h"
#include "weft/topology/routing/route_costs.h"
#include "weft/topology/routing/routes.h"

namespace weft::plan {

using scenario::Origin;
using scenario::ResolvedKey;
using topology::Medium;

/// Streams use their own lane, so that holding them back never holds back an ACK.
inline constexpr std::uint8_t kStreamingLane = 1;

/// One group's aggregation tree. Its members are the group's ranks.
struct Tree {
  topology::AggregationTree nodes;
  std::uint16_t host_port = 0;
  std::uint32_t connection = 0;  ///< the number of its edges' connections
  bool streams = false;
  std::uint32_t operations = 0;        ///< that may be outstanding, if it is a low-latency tree
  std::vector<std::uint32_t> engines;  ///< by node: the first of the trees that share its engine

  std::uint8_t lane() const { return streams ? kStreamingLane : 0; }
};

/// An entry of a list of maps, with its fields as they were understood.
using Record = std::vector<std::pair<std::string, Parameter::Value>>;

/// Traffic engineering's choice for one queue pair of a transfer, at one switch.
struct ExactMatch {
  topology::End from;
  topology::End to;
  std::uint32_t stripe = 0;
  topology::End exit;
};

/// What `weft launch` asks of the fabric.
struct Programs {
  std::vector<std::vector<std::uint32_t>> sharp_groups;  ///< hosts, in rising order
  bool leaves_workload_out = false;
};

/// Hosts whose programs can reduce in the switches.
struct ProgramGroup {
  std::vector<std::uint32_t> hosts;
  workload::Offload low_latency;
  std::optional<workload::Offload> streaming;
};

/// When loose timing turns to the cycle models.
struct LoosePlan {
  bool is_affordable = false;  ///< the whole run is within sim.packet_budget
  bool needs_packets = false;  ///< even where nothing contends
};

/// Beside a workload, programs' queue pairs are numbered from here.
inline constexpr std::uint32_t kFirstProgramNumber = 1U << 23;

/// Everything that a run needs: read, checked, and with every default worked out.
struct Scenario {
  std::string name;
  std::shared_ptr<const scenario::Document> document;  ///< from which to resolve a variation
  bool runs_programs = false;
  bool has_workload = true;  ///< which is only background traffic if programs run
  scenario::Settings settings;
  Traits traits;
  Scale scale;
  topology::Graph graph;
  topology::Routes routes;
  std::vector<topology::End> buffer_cycle;  ///< the ports of one, if the routes can deadlock
  workload::Workload workload;
  std::optional<SyntheticPlan> synthetic;  ///< in place of that, and of the hosts that would run it
  std::vector<Tree> trees;
  std::vector<ProgramGroup> program_groups;
  FaultPlan faults;
  std::shared_ptr<const Scenario> front_end;  ///< if it is a network of its own, with just its jobs
  LoosePlan loose;
  std::vector<topology::End> rtl_senders;  ///< the ports that send through a block of RTL
  std::vector<ExactMatch> exact_matches;
  std::vector<std::optional<std::uint64_t>> configured_headroom;  ///< by cable, with switch.config
  std::vector<std::uint32_t> place_in_server;                     ///< by host, with server.fabric
  std::vector<bool> lacks_nic;  ///< by host; empty if server.nics leaves none without
  std::vector<bool> is_spine;   ///< by switch: whether it is built from settings.spines

  std::vector<std::filesystem::path>
      included_files;  ///< that the topology file names, and models' files
  std::string topology_summary;
  std::string workload_summary;
  std::vector<ResolvedKey> keys;
  std::map<std::string_view, std::vector<Record>> lists;  ///< by key, but for the flows
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  std::uint32_t hosts() const { return static_cast<std::uint32_t>(graph.hosts.size()); }
  Seed seed() const { return {settings.sim.seed}; }
  bool is_loose() const { return settings.sim.detail == "loose"; }
  bool is_synthetic() const { return synthetic.has_value(); }

  Rate rate_of(const topology::Cable& cable) const {
    return cable.rate.value_or(settings.link.rate);
  }
  /// Of all its ports together.
  Rate rate_of(const topology::Node& host) const {
    Rate sum{0};
    for (const topology::Port& port : host.ports)
      sum.bits_per_second += rate_of(graph.cables[port.cable]).bits_per_second;
    return sum;
  }
  Time latency_of(const topology::Cable& cable) const {
    return cable.latency.value_or(settings.link.latency);
  }
  Time latency_of(const topology::Switch& chip) const {
    return chip.latency.value_or(settings.switches.latency);
  }
  double loss_of(const topology::Cable& cable) const {
    return cable.loss.value_or(settings.link.loss);
  }

  bool sends_through_rtl(const topology::End& end) const {
    return std::ranges::find(rtl_senders, end) != rtl_senders.end();
  }

  /// The latency that is allowed for RTL on the way to a port, and in both directions of a cable.
  Time rtl_latency_to(const topology::End& receiver) const {
    if (rtl_senders.empty() || !sends_through_rtl(graph.peer(receiver))) return 0_ps;
    return settings.rtl_link.latency * settings.rtl_link.clock.period();
  }
  Time rtl_latency_of(const topology::Cable& cable) const {
    return rtl_latency_to(cable.a) + rtl_latency_to(cable.b);
  }

  bool has_nic(std::uint32_t host) const {
    return !graph.hosts[host].ports.empty() && (lacks_nic.empty() || !lacks_nic[host]);
  }

  bool share_server(std::uint32_t a, std::uint32_t b) const {
    const std::vector<std::uint32_t>& servers = graph.scale_up.server_of_host;
    return !servers.empty() && servers[a] == servers[b];
  }

  /// When a collective's hosts hear that the first of its trees is lost; kNever if all last.
  Time tree_lost_at(const workload::Collective& job) const;

  /// For its silicon alone; the policies are always those of settings.switches.
  const SwitchConfig& config_of(std::uint32_t chip) const {
    return is_spine[chip] ? settings.spines : settings.switches;
  }

  /// Whether NICs are driven through their registers and rings.
  bool has_adapters() const { return runs_programs || settings.host.has_pcie(); }

  Protocol protocol() const { return settings.link.protocol; }
  const wire::Format& format() const { return wire::format(protocol()); }
  const TransportTraits& transport() const { return traits.nic.transport; }
  std::uint32_t largest_packet() const;

  /// The lane of all data for which the workload names none.
  std::uint8_t data_lane() const {
    return format().has_priorities ? static_cast<std::uint8_t>(settings.ethernet.priority) : 0;
  }

  std::uint8_t lane_of_stream(std::uint32_t stream) const {
    const std::uint32_t job = stream / workload.streams_of_job;
    return job < workload.jobs.size() ? workload.jobs[job].lane : data_lane();
  }
  std::uint8_t lane_of(const workload::Write& write) const {
    return write.lane.value_or(write.stream ? lane_of_stream(*write.stream) : data_lane());
  }

  /// The lanes of the workload's writes, and the same with those of its aggregation trees.
  LaneMask workload_lanes() const;
  LaneMask data_lanes() const;

  /// Whether it is inside a scheduled fabric.
  bool carries_cells(const topology::Cable& cable) const {
    return traits.has_voqs && cable.a.kind == topology::NodeKind::Switch &&
           cable.b.kind == topology::NodeKind::Switch;
  }

  /// Whether NICs send anything on nic.control_priority.
  bool sends_control() const;

  /// Whether flow control covers every lane, so that no buffer is shared and none can overflow.
  bool is_lossless() const { return traits.flow_control.covers_every_lane; }

  /// Otherwise, the priorities on which switches drop nothing.
  LaneMask lossless_lanes() const {
    return settings.ethernet.at_switch.lossless | settings.ethernet.credited;
  }
  bool has_lossy_data() const { return !is_lossless() && (data_lanes() & ~lossless_lanes()) != 0; }

  const scenario::Preset& switch_preset() const {
    return scenario::preset(scenario::PresetKind::Switch, settings.switch_chip);
  }
  const scenario::Preset& nic_preset() const {
    return scenario::preset(scenario::PresetKind::Nic, settings.nic_chip);
  }

  PortConfig port_config(const topology::End& end) const;

  /// The headroom with which an Ethernet port cannot drop a packet of a lossless priority.
  /// Small frames waste much of their cells, and so need more than full ones.
  enum class Frames : std::uint8_t { Any, Full };
  std::uint64_t headroom_needed(const topology::End& end, Frames sizes = Frames::Any) const;

  /// Unloaded: from posting a packet to its first byte leaving, or from its last byte to memory.
  Time time_in_host(NicPath path = NicPath::Receive) const;

  /// Unloaded: a full packet's time from one chip's output to that of the chip at `far_end`.
  Time hop_time(const topology::Cable& cable, const topology::End& far_end) const;
  topology::RouteCosts route_times() const;

  /// Consecutive ports of a host share a NIC.
  std::uint32_t ports_per_nic(const topology::Node& host) const {
    return static_cast<std::uint32_t>(ceil_div(host.ports.size(), settings.host.nics));
  }

  /// The pairs of ports over which one host sends to another. No port is in two.
  std::vector<std::pair<std::uint16_t, std::uint16_t>> rails(std::uint32_t from,
                                                             std::uint32_t to) const;
};

/// Throws InputError.
Scenario resolve(const scenario::Document& document, const std::optional<Programs>& programs = {});

}  // namespace weft::plan
