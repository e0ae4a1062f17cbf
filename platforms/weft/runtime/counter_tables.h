#pragma once

#include <span>
#include <tuple>

#include "weft/adapter/adapter_config.h"
#include "weft/host/host_config.h"
#include "weft/link/port_counters.h"
#include "weft/nic/nic_counters.h"
#include "weft/nic/stage_counters.h"
#include "weft/switch/switch_counters.h"

namespace weft::runtime {

/// What a switch counts for the queues of each port.
struct QueueCounters {
  std::uint64_t watermark = 0;
};
inline constexpr Counter<QueueCounters> kQueueCounters[] = {
    {&QueueCounters::watermark, kQueueWatermark}};

template <class Counters>
struct CounterTable {
  std::string_view place;
  std::span<const Counter<Counters>> rows;
};

/// Every table, in the order in which `weft describe` lists them.
inline constexpr std::tuple kCounterTables{
    CounterTable<PortCounters>{"InfiniBand port", kInfiniBandPortCounters},
    CounterTable<PortCounters>{"Ethernet port", kEthernetPortCounters},
    CounterTable<QueueCounters>{"port", kQueueCounters},
    CounterTable<SwitchCounters>{"switch", kSwitchCounters},
    CounterTable<PipelineCounters>{"switch", kPipelineCounters},
    CounterTable<AggregationCounters>{"switch", kAggregationCounters},
    CounterTable<CellCounters>{"scheduled leaf", kCellCounters},
    CounterTable<NicCounters>{"NIC", kNicCounters},
    CounterTable<NicStageCounters>{"NIC", kNicStageCounters},
    CounterTable<AdapterCounters>{"adapter", kAdapterCounters},
    CounterTable<PcieCounters>{"PCIe", kPcieCounters}};

/// The protocol matters only to ports, whose counters have each standard's own names.
template <class Counters>
std::span<const Counter<Counters>> table_of(const Counters& /*counters*/, Protocol protocol) {
  if constexpr (std::is_same_v<Counters, PortCounters>) {
    return port_counters(protocol);
  } else {
    return std::get<CounterTable<Counters>>(kCounterTables).rows;
  }
}

}  // namespace weft::runtime
