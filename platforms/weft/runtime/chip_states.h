#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/link/flow_control/flow_control.h"
#include "weft/link/port_counters.h"
#include "weft/nic/scheduler/hold.h"
#include "weft/results/results.h"
#include "weft/runtime/counter_tables.h"
#include "weft/switch/switch_counters.h"
#include "weft/topology/graph.h"

/// The state of each chip after a run with cycle timing, as plain values that can go from one
/// process to another. Times are totals up to the run's finish.
namespace weft::runtime {

struct PortState {
  PortCounters counters;
  PortTimes times;
  std::uint64_t queue_watermark = 0;  ///< at a switch
  bool takes_whole_packets = false;
  OwnCounters own;
  std::vector<FlowControl::LaneAudit> lanes;  ///< unused lanes at the end are left out

  FlowControl::LaneAudit lane(std::size_t index) const {
    return index < lanes.size() ? lanes[index] : FlowControl::LaneAudit{};
  }
};

struct CardState {
  NicCounters nic;
  NicStageCounters stages;
  std::optional<AdapterCounters> adapter;
  std::optional<PcieCounters> pcie;
  Time posting{0};
  Time on_wqes{0};
  OwnCounters own;
};

/// The CSIG tags of one connection that named one place.
struct TagCount {
  Address peer = 0;
  std::uint32_t locator = 0;
  std::uint64_t tags = 0;
  double sum = 0;
};

struct HostState {
  struct Holds {
    std::array<Time, static_cast<std::size_t>(Hold::Fetch) + 1> times{};

    Time operator[](Hold hold) const { return times[static_cast<std::size_t>(hold)]; }
  };

  Time memory_busy{0};
  Time copying{0};
  Time without_slot{0};
  std::vector<CardState> cards;
  std::vector<PortState> ports;
  std::vector<Holds> holds;  ///< by port
  std::vector<TagCount> tags;
  std::uint64_t rtl_cycles = 0;
};

struct SwitchState {
  SwitchCounters counters;
  std::optional<CellCounters> cells;
  std::optional<AggregationCounters> aggregation;
  OwnCounters own;
  PipelineCounters pipeline;
  SwitchTimes times;
  std::uint64_t rtl_cycles = 0;
  std::vector<PortState> ports;
  std::vector<TreeTimes> trees;
  std::vector<StuckQueue> stuck;  ///< found by the watchdog, or at kNever if stuck at the end
  std::vector<std::pair<std::uint16_t, std::string>> waits;  ///< of its aggregation node, by port
};

struct ChipStates {
  const PortState& port(const topology::End& end) const {
    return (end.kind == topology::NodeKind::Host ? hosts[end.node].ports
                                                 : switches[end.node].ports)[end.port];
  }

  std::vector<HostState> hosts;
  std::vector<SwitchState> switches;
  results::Accounting accounting;
  std::uint64_t packets_in_use = 0;  ///< by the pools' own count
};

}  // namespace weft::runtime
