#include "weft/scenario/keys/model_settings.h"

#include "weft/core/text.h"
#include "weft/scenario/declarations.h"
#include "weft/topology/graph.h"
#include "weft/workload/workload.h"

namespace weft::scenario {
namespace {

constexpr Range<std::uint64_t> kSomeRanks{1, topology::kMaxHosts};

void declare_shape(Parameters& parameters, const std::string& prefix, ModelSettings& job) {
  parameters.add(
      {.key = prefix + "model",
       .unit = "name",
       .range = one_of(names_of(workload::kModels)) + "; or the path of a Hugging Face config.json",
       .meaning = "The model whose shape a job starts from",
       .read = [&job](std::string_view text) { job.model = text; },
       .value = [&job] { return Parameter::Value(job.model); }});
  workload::ModelShape& shape = job.shape;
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
}

void declare_compute(Parameters& parameters, const std::string& prefix, ModelSettings& job) {
  parameters.choice(prefix + "precision", job.training.precision, workload::kPrecisionNames,
                    "Of the layers' GEMMs, and of a served model's weights");
  parameters
      .number(prefix + "tflops", job.tflops, {0.001, 1e9},
              "One rate for all of a GPU's compute, in 10^12 operations a second")
      .derived("each operator is timed on gpu.chip; for a trace, 400");
  parameters.number(prefix + "jitter", job.jitter, {0, 100},
                    "Each compute step takes longer by a seeded, exponential share with this mean");
  parameters.count(prefix + "stragglers", job.stragglers, {0, topology::kMaxHosts},
                   "Ranks, drawn from the seed, that compute slowly");
  parameters.number(prefix + "straggler_slowdown", job.straggler_slowdown, {1, 1000},
                    "How many times as long they take");
}

void declare_parallelism(Parameters& parameters, const std::string& prefix, ModelSettings& job) {
  workload::Parallelism& split = job.training.split;
  parameters.count(prefix + "tensor_parallel", split.tensor, kSomeRanks,
                   "Ranks that split each layer");
  parameters.count(prefix + "context_parallel", split.context, {1, 1024},
                   "Ranks that split each sequence, and pass keys and values round a ring");
  parameters.count(prefix + "pipeline_parallel", split.pipeline, kSomeRanks,
                   "Stages that the layers are dealt to");
  parameters.count(prefix + "virtual_stages", split.virtual_stages, {1, 1024},
                   "Chunks of layers on each stage, which interleave");
  parameters
      .count(prefix + "fsdp", split.fsdp, kSomeRanks,
             "Ranks that shard the weights, and gather each layer to use it")
      .derived("whatever ranks are left");
  parameters
      .count(prefix + "data_parallel", split.data, kSomeRanks,
             "Replicas, which sum their gradients")
      .derived("1, or with fsdp given, whatever ranks are left");
  parameters
      .count(prefix + "expert_parallel", split.expert, kSomeRanks,
             "Ranks that a layer's experts are spread over")
      .derived("the most that divides both the experts and the shards and replicas; in serving, 1");
  parameters
      .count(prefix + "expert_tensor_parallel", job.expert_tensor, kSomeRanks,
             "Ranks that split each expert: 1 or tensor_parallel")
      .derived("tensor_parallel, if that leaves enough ranks for expert_parallel");
  parameters
      .choice(prefix + "dispatcher", job.training.dispatcher, workload::kDispatcherNames,
              "What takes tokens to their experts and back")
      .derived("deepep, where it can run and the job asks for no other library or algorithm");
  parameters
      .number(prefix + "skew", job.training.skew, {1, 4096},
              "The load of the busiest experts' rank over the mean")
      .derived("1.5");
}

void declare_recipe(Parameters& parameters, const std::string& prefix, ModelSettings& job) {
  workload::Training& training = job.training;
  parameters.count(prefix + "sequence", training.sequence, {1, 1U << 22}, "Tokens in a sequence");
  parameters.count(prefix + "micro_batch", training.micro_batch, {1, 1U << 12},
                   "Sequences in a micro-batch");
  parameters
      .count(prefix + "micro_batches", training.micro_batches, {1, kMaxMicroBatches},
             "Micro-batches in a step")
      .derived(
          "what global_batch needs; or else four for each pipeline stage, or 1 without a pipeline");
  parameters
      .count(prefix + "global_batch", job.global_batch, {1, 1U << 30},
             "Sequences in a step, over all replicas")
      .without_default();
  parameters.choice(
      prefix + "recompute", training.recompute, workload::kRecomputeNames,
      "What the backward pass computes again: nothing, attention's core, or each layer");
  parameters.flag(prefix + "overlap", training.overlaps,
                  "Weights and gradients move while the GPU computes");
  parameters
      .flag(prefix + "sequence_parallel", training.is_sequence_parallel,
            "A tensor group splits the tokens between its GEMMs")
      .derived("true");
  parameters
      .flag(prefix + "tensor_overlap", training.overlaps_tensor,
            "A tensor group's collectives run in pieces, beside their GEMMs")
      .derived("true inside a server whose NVSwitch has multicast, unless overlap is false");
  parameters.flag(prefix + "expert_overlap", training.overlaps_experts,
                  "Tokens go to their experts and back beside another micro-batch's compute");
  parameters.flag(
      prefix + "cuda_graph", training.is_graph,
      "A whole step is one graph, so the GPU does not wait for the CPU to launch experts");
  parameters
      .flag(prefix + "distributed_optimiser", training.shards_optimiser,
            "Replicas each update a part of the weights, and then gather them")
      .derived("true, unless the job's algorithm has no all-gather");
  parameters
      .choice(prefix + "gradient_type", training.gradient_type, kDataTypeNames,
              "In which gradients are kept and summed")
      .derived("fp32, or under FSDP the job's type");
}

void declare_campaign(Parameters& parameters, const std::string& prefix,
                      workload::Campaign& campaign) {
  parameters
      .number(prefix + "tokens", campaign.tokens, {1, 1e18},
              "To train on in all, for which results give the days")
      .without_default();
  parameters.time(prefix + "checkpoint_interval", campaign.checkpoint_interval,
                  {1_ms, workload::kLatestStart}, "Of training between two checkpoints");
  parameters.time(prefix + "checkpoint_time", campaign.checkpoint_time,
                  {0_ps, workload::kLatestStart}, "For which a checkpoint stops training");
  parameters.time(prefix + "restart_time", campaign.restart_time, {0_ps, workload::kLatestStart},
                  "From a failure that ends the job until it trains again");
  parameters.number(prefix + "host_fit", campaign.host_fit, {0, 1e9},
                    "The failures of a GPU and its share of a server, in a billion hours");
  parameters.number(prefix + "switch_fit", campaign.switch_fit, {0, 1e9}, "The same for a switch");
}

void declare_serving(Parameters& parameters, const std::string& prefix, ModelSettings& job) {
  workload::Serving& serving = job.serving;
  parameters
      .count(prefix + "prefill_workers", serving.prefill_workers, {0, topology::kMaxHosts},
             "Workers that only prefill, while the others decode; with 0, each does both")
      .derived("half of them");
  parameters.count(prefix + "requests", serving.requests, {1, 1'000'000'000}, "Requests in all");
  parameters
      .number(prefix + "request_rate", serving.rate, {0.001, 1e9}, "Poisson arrivals a second")
      .without_default();
  parameters.count(prefix + "prompt", serving.prompt, {1, 1U << 22}, "The mean tokens in a prompt");
  parameters.count(prefix + "output", serving.output, {1, 1U << 22},
                   "The mean tokens that a request decodes");
  parameters.number(prefix + "prompt_spread", serving.spread, {0, 1},
                    "Prompts and outputs are up to this share shorter or longer");
  parameters.count(prefix + "max_batch", serving.max_batch, {1, 1U << 16},
                   "The most requests that a worker runs at once");
  parameters.count(prefix + "token_budget", serving.token_budget, {1, 1U << 22},
                   "The tokens that an iteration is filled to with pieces of prompts");
  parameters
      .rate(prefix + "memory_rate", job.memory_rate,
            "One rate at which a GPU reads its weights and its KV cache")
      .derived("each operator is timed on gpu.chip");
}

}  // namespace

void ModelSettings::declare_model(Parameters& parameters, const std::string& prefix) {
  declare_shape(parameters, prefix, *this);
  declare_compute(parameters, prefix, *this);
  declare_parallelism(parameters, prefix, *this);
  declare_recipe(parameters, prefix, *this);
  declare_campaign(parameters, prefix, campaign);
  declare_serving(parameters, prefix, *this);
}

}  // namespace weft::scenario
