#include "weft/scenario/keys/workload_settings.h"

#include "weft/link/link_config.h"
#include "weft/scenario/declarations.h"
#include "weft/topology/graph.h"
#include "weft/workload/workload.h"

namespace weft::scenario {
namespace {

constexpr std::pair<std::string_view, WorkloadKind> kWorkloadKinds[] = {
    {"flows", WorkloadKind::Flows},
    {"collectives", WorkloadKind::Collectives},
    {"jobs", WorkloadKind::Jobs},
    {"permutation", WorkloadKind::Permutation},
    {"incast", WorkloadKind::Incast},
    {"file", WorkloadKind::File},
    {"training", WorkloadKind::Training},
    {"inference", WorkloadKind::Inference},
    {"experts", WorkloadKind::Experts},
    {"background", WorkloadKind::Background},
    {"checkpoint", WorkloadKind::Checkpoint},
    {"synthetic", WorkloadKind::Synthetic}};
constexpr Range<std::uint64_t> kRanks{1, topology::kMaxHosts};

std::vector<std::string> workload_kind_names() {
  std::vector<std::string> names;
  for (const auto& [name, kind] : kWorkloadKinds) names.emplace_back(name);
  for (const auto& collective : workload::kCollectives) names.emplace_back(collective.name);
  return names;
}

void declare_file(Parameters& parameters, const std::string& prefix, JobSettings& job) {
  static constexpr std::string_view kColumns[] = {"guess", "hpcc", "conweave", "packets"};
  declare_path(parameters, prefix + "file", job.file,
               "Flows, a trace, an MSCCL algorithm or a distribution of flow sizes, in any format "
               "that Weft reads");
  parameters
      .time(prefix + "start_unit", job.start_unit, {1_ps, 1000_ms},
            "What a connection matrix's start times count: 1us for htsim's UEC, 1ps for its "
            "generators")
      .derived("1us, if every start is below 100,000");
  parameters.choice(prefix + "flow_columns", job.flow_columns, kColumns,
                    "The dialect of an ns-3 flow file");
  parameters.flag(prefix + "keep_first_start", job.keeps_first_start,
                  "Otherwise an ns-3 flow file's first flow starts at time 0");
  parameters
      .size(prefix + "packet_size", job.packet_size, {1, 1_MiB},
            "For a file that counts in packets")
      .derived("the format's usual one");
  declare_path(parameters, prefix + "groups", job.groups,
               "The JSON file of a Chakra trace's groups");
}

}  // namespace

WorkloadKind JobSettings::kind() const {
  for (const auto& [name, kind] : kWorkloadKinds) {
    if (name == kind_name) return kind;
  }
  return WorkloadKind::Collective;
}

void JobSettings::declare(Parameters& parameters, const std::string& prefix) {
  collective.declare(parameters, prefix);
  parameters.count(prefix + "ranks", ranks, kRanks, "Hosts that workload.placement finds for a job")
      .derived("what its file or its parallelism needs, or else all hosts");
  parameters.count(prefix + "steps", steps, {1, 1'000'000'000},
                   "Times that a job's step, trace or checkpoint is repeated");
  parameters
      .count(prefix + "senders", senders, kRanks,
             "In an incast, the last so many hosts send to the first")
      .derived("all the other hosts");
  declare_file(parameters, prefix, *this);
  declare_model(parameters, prefix);
  parameters.number(prefix + "load", load, {1e-6, 1},
                    "The share of its link rate that each host offers, as background flows or "
                    "synthetic traffic");
  parameters
      .time(prefix + "duration", duration, {1_ps, workload::kLatestStart},
            "For how long background flows start, or synthetic traffic is measured")
      .without_default();
  declare_hosts(parameters, prefix + "storage", storage,
                "The hosts that checkpoints are written to")
      .without_default();
  parameters
      .time(prefix + "interval", interval, {1_ns, workload::kLatestStart},
            "From one checkpoint to the next")
      .without_default();
}

void JobSettings::declare_as_entry(Parameters& parameters) {
  declare_name(parameters, "name", collective.job, "What results call it");
  parameters.name("kind", kind_name, workload_kind_names(), "What it does");
  parameters.time("start", collective.start, {0_ps, workload::kLatestStart}, "When it begins");
  static constexpr std::string_view kNetworks[] = {"back-end", "front-end"};
  parameters.choice("network", network, kNetworks, "Which carries it");
  parameters.count("lane", lane, {0, kMaxLanes - 1}, "Its virtual lane, or Ethernet priority");
  declare(parameters, "");
}

void WorkloadSettings::declare(Parameters& parameters) {
  static constexpr std::string_view kOrders[] = {"ranks", "topology"};
  parameters.name("workload.kind", job.kind_name, workload_kind_names(), "What the hosts do")
      .derived("file, flows, collectives or jobs, if the key of that name is given");
  declare_list(parameters, kFlowsKey, "src, dst, size, start, lane, read",
               "RDMA writes, each on a queue pair of its own; the lane defaults to 0, or on "
               "Ethernet to nic.priority");
  declare_list(
      parameters, kCollectivesKey, "kind, size, type, op, algorithm, root, hosts, job, start",
      "Collectives of one job run in order on each host; those without a job are each a job");
  declare_list(parameters, kJobsKey, "name, kind, start, network, lane, and that kind's keys",
               "Jobs that run at the same time");
  job.declare(parameters, "workload.");
  parameters.at("workload.size").derived("for synthetic traffic, nic.mtu");
  synthetic.declare(parameters);
  parameters.choice("workload.placement", placement, workload::kPlacementNames,
                    "The lowest free hosts, servers drawn from the seed, or the fewest leaves");
  parameters.flag("workload.alone", runs_alone,
                  "Also run each of several jobs alone, to give its slowdown");
  parameters.count(
      "workload.iterations", iterations, {1, 1U << 30},
      "Calls of the collective, back to back as nccl-tests makes them; its time is their mean");
  parameters.choice("workload.ring_order", follows_topology, kOrders,
                    "The order in which rings and trees take a group's servers");
  parameters
      .count("workload.channels", channels, {1, 256},
             "Rings, or pairs of trees, that share a collective; each has its own queue pairs")
      .derived("for rings and trees, one for each of a group's GPUs in a server");
  parameters
      .size("workload.chunk", chunk, {1, 1_GiB},
            "The size of a collective's messages, where it has no library")
      .derived(
          "an eighth of a rank's part, in whole packets, up to 512KiB; less in a tree, up to "
          "128KiB");
  parameters
      .count("workload.chunks_in_flight", chunks_in_flight, {1, 1U << 20},
             "The most chunks of a part that are under way at once")
      .derived("four unloaded round trips, or what fills a tree, and at least 32");
  parameters.time("workload.launch_overhead", launch_overhead, {0_ps, 1000_ms},
                  "Software's time before a rank starts on a collective");
  parameters.time("workload.message_overhead", message_overhead, {0_ps, 1000_ms},
                  "Software's time before each message of a collective or a trace");
}

}  // namespace weft::scenario
