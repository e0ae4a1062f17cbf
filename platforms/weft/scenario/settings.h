#pragma once

#include "weft/host/host_config.h"
#include "weft/link/link_config.h"
#include "weft/nic/nic_config.h"
#include "weft/scenario/keys/aggregation_settings.h"
#include "weft/scenario/keys/bill_settings.h"
#include "weft/scenario/keys/cable_settings.h"
#include "weft/scenario/keys/engine_settings.h"
#include "weft/scenario/keys/ethernet_settings.h"
#include "weft/scenario/keys/fault_settings.h"
#include "weft/scenario/keys/front_end_settings.h"
#include "weft/scenario/keys/host_settings.h"
#include "weft/scenario/keys/library_settings.h"
#include "weft/scenario/keys/program_settings.h"
#include "weft/scenario/keys/server_settings.h"
#include "weft/scenario/keys/topology_settings.h"
#include "weft/scenario/keys/workload_settings.h"
#include "weft/scenario/rtl_link_settings.h"
#include "weft/switch/switch_config.h"
#include "weft/workload/workload.h"

namespace weft::scenario {

inline constexpr std::string_view kOverridesKey = "link.overrides";
inline constexpr std::string_view kSwitchConfigKey = "switch.config";

/// The value of every scenario key.
struct Settings {
  std::uint32_t version = 1;
  std::string fabric = "infiniband";

  TopologySettings topology;
  ServerSettings server;
  FrontEndSettings front_end;

  LinkConfig link;
  CableLength cable;
  EthernetSettings ethernet;
  RtlLinkSettings rtl_link;

  std::string switch_chip;
  SwitchConfig switches;
  std::uint64_t switch_lane_buffer = 0;
  std::vector<std::string> switch_files;  ///< of switch.config
  std::string spine_chip;
  SwitchConfig spines;  ///< switches without hosts, if any spine key is given

  std::string nic_chip;
  NicConfig nic;
  std::uint64_t nic_lane_buffer = 0;
  EngineKind tracker = EngineKind::Model;
  DriverConfig driver;

  HostSettings host;
  ProgramSettings program;

  EngineSettings engines;
  AggregationSettings aggregation;

  WorkloadSettings workload;
  LibrarySettings software;
  FaultSettings faults;
  BillSettings bill;

  struct {
    std::uint64_t seed = 1;
    bool lookahead = true;
    bool check_links = false;
    std::string detail = "cycle";
    std::uint64_t packet_budget = 1U << 23;
    Time control_latency{0};
    Time measure_from{0};
    Time measure_until{0};  ///< 0 if nothing is measured
  } sim;

  void declare(Parameters& parameters);
};

void declare_own_keys(Parameters& parameters, Settings& settings);

/// The fields of one entry of workload.flows.
struct FlowSettings {
  std::uint64_t source = 0;
  std::uint64_t destination = 0;
  std::uint64_t size = 0;
  Time start{0};
  std::uint32_t lane = 0;
  bool is_read = false;

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
