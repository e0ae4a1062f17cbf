#include "weft/scenario/keys/workload_settings.h"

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

void declare_model(Parameters& parameters, const std::string& prefix, JobSettings& job) {
  parameters.name(prefix + "model", job.model, names_of(workload::kModels),
                  "The model whose shape a job starts from");
  workload::ModelShape& shape = job.training.model;
  const auto declare = [&](const char* key, std::uint32_t& field, std::uint64_t max,
                           const char* meaning) {
    parameters.count(prefix + key, field, {1, max}, meaning).derived("the model's");
  };
  declare("layers", shape.layers, 1024, "Transformer layers");
  declare("hidden", shape.hidden, 1U << 17, "Elements of a token's activation");
  declare("feed_forward", shape.feed_forward, 1U << 19,
          "The inner width of a feed-forward block or an expert");
  declare("heads", shape.heads, 1024, "Attention heads");
  declare("kv_heads", shape.kv_heads, 1024, "Key and value heads");
  declare("vocabulary", shape.vocabulary, 1U << 21, "Rows of the embedding");
  declare("experts", shape.experts, 4096, "Experts in a layer; 1 for a dense model");
  declare("active_experts", shape.active_experts, 4096, "Experts that each token goes to");
  parameters.number(prefix + "tflops", job.tflops, {0.001, 1e9},
                    "What one GPU achieves, in 10^12 operations a second");
  parameters.number(prefix + "jitter", job.jitter, {0, 100},
                    "Each compute step takes longer by a seeded, exponential share with this mean");
  parameters.count(prefix + "stragglers", job.stragglers, {0, topology::kMaxHosts},
                   "Ranks, drawn from the seed, that compute slowly");
  parameters.number(prefix + "straggler_slowdown", job.straggler_slowdown, {1, 1000},
                    "How many times as long they take");
}

void declare_training(Parameters& parameters, const std::string& prefix, JobSettings& job) {
  workload::Training& training = job.training;
  workload::Parallelism& split = training.split;
  parameters.count(prefix + "tensor_parallel", split.tensor, kRanks, "Ranks that split each layer");
  parameters.count(prefix + "pipeline_parallel", split.pipeline, kRanks,
                   "Stages that the layers are dealt to");
  parameters
      .count(prefix + "fsdp", split.fsdp, kRanks,
             "Ranks that shard the weights, and gather each layer to use it")
      .derived("whatever ranks are left");
  parameters
      .count(prefix + "data_parallel", split.data, kRanks,
             "Replicas, which all-reduce their gradients")
      .derived("1, or with fsdp given, whatever ranks are left");
  parameters
      .count(prefix + "expert_parallel", split.expert, kRanks,
             "Shards or replicas that a layer's experts are spread over")
      .derived("the most that divides both them and the experts");
  parameters
      .number(prefix + "skew", job.skew, {1, 4096},
              "The load of the busiest experts' rank over the mean")
      .derived("1.5");
  parameters.count(prefix + "sequence", training.sequence, {1, 1U << 22}, "Tokens in a sequence");
  parameters.count(prefix + "micro_batch", training.micro_batch, {1, 1U << 12},
                   "Sequences in a micro-batch");
  parameters
      .count(prefix + "micro_batches", training.micro_batches, {1, 1024}, "Micro-batches in a step")
      .derived("four for each pipeline stage, or 1 without a pipeline");
  parameters.flag(prefix + "overlap", training.overlaps,
                  "Weights and gradients move while the GPU computes");
}

void declare_serving(Parameters& parameters, const std::string& prefix,
                     workload::Inference& serving) {
  parameters
      .count(prefix + "prefill_workers", serving.prefill_workers, kRanks,
             "Groups of tensor_parallel ranks that prefill; the others decode")
      .derived("half of them");
  parameters.count(prefix + "requests", serving.requests, {1, 1'000'000'000}, "Requests in all");
  parameters
      .number(prefix + "request_rate", serving.rate, {0.001, 1e9}, "Poisson arrivals a second")
      .without_default();
  parameters.count(prefix + "prompt", serving.prompt, {1, 1U << 22}, "The mean tokens in a prompt");
  parameters.number(prefix + "prompt_spread", serving.spread, {0, 1},
                    "Prompts are up to this share shorter or longer");
  parameters.rate(prefix + "memory_rate", serving.memory_rate,
                  "Of a GPU's memory, which bounds a step of decoding");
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
  declare_model(parameters, prefix, *this);
  declare_training(parameters, prefix, *this);
  declare_serving(parameters, prefix, inference);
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
  declare(parameters, "");
}

void WorkloadSettings::declare(Parameters& parameters) {
  static constexpr std::string_view kOrders[] = {"ranks", "topology"};
  parameters.name("workload.kind", job.kind_name, workload_kind_names(), "What the hosts do")
      .derived("file, flows, collectives or jobs, if the key of that name is given");
  declare_list(parameters, kFlowsKey, "src, dst, size, start, lane",
               "RDMA writes, each on a queue pair of its own; the lane defaults to 0, or on "
               "Ethernet to nic.priority");
  declare_list(
      parameters, kCollectivesKey, "kind, size, type, op, algorithm, root, hosts, job, start",
      "Collectives of one job run in order on each host; those without a job are each a job");
  declare_list(parameters, kJobsKey, "name, kind, start, and that kind's keys",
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
