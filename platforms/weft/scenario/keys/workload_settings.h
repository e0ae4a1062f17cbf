#pragma once

#include "weft/scenario/keys/collective_settings.h"
#include "weft/scenario/keys/model_settings.h"
#include "weft/scenario/keys/synthetic_settings.h"
#include "weft/workload/jobs/placement.h"

namespace weft::scenario {

enum class WorkloadKind : std::uint8_t {
  Flows,
  Collectives,
  Jobs,
  Permutation,
  Incast,
  File,
  Training,
  Inference,
  Experts,
  Background,
  Checkpoint,
  Synthetic,
  Collective  ///< any row of workload::kCollectives
};

inline constexpr std::string_view kFlowsKey = "workload.flows";
inline constexpr std::string_view kCollectivesKey = "workload.collectives";
inline constexpr std::string_view kJobsKey = "workload.jobs";

/// The kinds whose key, of the same name, holds a list.
inline constexpr std::string_view kListKinds[] = {"flows", "collectives", "jobs"};

enum class Network : std::uint8_t { BackEnd, FrontEnd };

/// The keys of a job, whether it is the whole workload or an entry of workload.jobs.
struct JobSettings : ModelSettings {
  std::string kind_name = "flows";
  CollectiveSettings collective;  ///< which also has its name, start, hosts and size
  std::uint32_t ranks = 0;
  std::uint32_t steps = 1;
  std::uint32_t senders = 0;
  Network network = Network::BackEnd;
  std::uint32_t lane = 0;

  std::string file;
  Time start_unit{0};
  std::uint8_t flow_columns = 0;
  bool keeps_first_start = false;
  std::uint32_t packet_size = 0;
  std::string groups;

  double load = 0.3;
  Time duration{0};
  std::vector<std::uint32_t> storage;
  Time interval{0};

  WorkloadKind kind() const;

  /// Declares every key but the kind, each after `prefix`.
  void declare(Parameters& parameters, const std::string& prefix);
  void declare_as_entry(Parameters& parameters);
};

struct WorkloadSettings {
  JobSettings job;
  SyntheticSettings synthetic;

  workload::Placement placement = workload::Placement::Packed;
  bool runs_alone = true;

  std::uint32_t iterations = 1;

  bool follows_topology = false;
  std::uint32_t channels = 0;
  std::uint64_t chunk = 0;
  std::uint32_t chunks_in_flight = 0;
  Time launch_overhead{0};
  Time message_overhead{0};

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
