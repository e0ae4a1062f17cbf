#pragma once

#include "weft/link/link_port.h"
#include "weft/switch/aggregation/aggregation_group.h"
#include "weft/switch/lookup/forwarding_table.h"
#include "weft/switch/packet_tracer.h"
#include "weft/switch/switch_config.h"
#include "weft/switch/switch_counters.h"

namespace weft {

/// Where a switch stands in its fabric.
struct SwitchSite {
  std::vector<PortConfig> ports;
  ForwardingTable table;
  Address address = ~Address{0};  ///< of its aggregation node
  std::vector<AggregationGroup> groups;
  Seed seed;
  std::uint32_t locator = 0;  ///< what it writes into wide CSIG tags
  bool is_scheduled = false;  ///< part of a scheduled fabric

  Rate fastest_port() const {
    Rate fastest{1};
    for (const PortConfig& port : ports) fastest = std::max(fastest, port.link.rate);
    return fastest;
  }
};

class CrossbarCore;

/// What all the blocks of a switch share.
struct SwitchParts {
  Calendar& calendar;
  std::vector<std::unique_ptr<LinkPort>> ports;
  CrossbarCore* crossbar = nullptr;  ///< unless the buffer is shared
  PacketTracer tracer;
  SwitchCounters counters;
  SwitchConfig config;

  std::vector<Rate> port_rates() const {
    std::vector<Rate> rates;
    rates.reserve(ports.size());
    for (const auto& port : ports) rates.push_back(port->rate());
    return rates;
  }
};

}  // namespace weft
