#include <fmt/format.h>

#include <numeric>

#include "weft/core/quantity.h"
#include "weft/plan/network/media.h"
#include "weft/plan/workload/job_builder.h"

namespace weft::plan {

// Of fsdp and data_parallel, one that is not given takes the ranks that are left.
void JobBuilder::split_ranks() {
  workload::Parallelism& split = settings_.training.split;
  fields_.use({"pipeline_parallel", "context_parallel"});
  const bool has_fsdp = fields_.has("fsdp");
  const bool has_data = fields_.has("data_parallel");
  const Uint128 product =
      Uint128{read_tensor_parallel()} * split.context * split.pipeline * split.fsdp * split.data;
  const auto given = static_cast<std::uint32_t>(std::min<Uint128>(product, 1U << 30));
  const bool is_whole = (has_fsdp && has_data) || ((has_fsdp || has_data) && !asked_ranks());
  place(is_whole ? std::optional(given) : std::nullopt, "its parallelism");
  if (job_.ranks() % given != 0) {
    fields_.fail(
        "tensor_parallel",
        fmt::format(
            "the job's {} cannot be split into groups of {}, the product of its parallelism",
            count_of(job_.ranks(), "rank"), readable_count(given)));
  }
  fields_.derive("fsdp", split.fsdp, job_.ranks() / given);
  fields_.derive("data_parallel", split.data, has_fsdp ? job_.ranks() / given : 1);

  const std::uint32_t layers = settings_.shape.layers;
  if (split.pipeline > layers)
    fields_.fail("pipeline_parallel", "the model has only " + count_of(layers, "layer"));
  if (split.virtual_stages > 1 && split.pipeline == 1) {
    fields_.leave_idle("virtual_stages", "with no pipeline to interleave", split.virtual_stages, 1);
  } else {
    fields_.use({"virtual_stages"});
  }
  if (split.pipeline * split.virtual_stages > layers + 3)
    fields_.fail("virtual_stages",
                 fmt::format("{} chunks are too many for {}", split.pipeline * split.virtual_stages,
                             count_of(layers, "layer")));
}

void JobBuilder::split_experts() {
  workload::Parallelism& split = settings_.training.split;
  const std::uint32_t experts = settings_.shape.experts;
  const auto fits = [&](std::uint32_t size, std::uint32_t parts) {
    const std::uint32_t shards = split.shards(parts);
    return experts % size == 0 && split.stage_ranks() / parts % size == 0 &&
           (shards % size == 0 || size % shards == 0);
  };
  split.expert_tensor = split.tensor;
  std::uint32_t max_size = std::gcd(experts, split.stage_ranks() / split.tensor);
  while (!fits(max_size, split.tensor)) --max_size;
  fields_.derive("expert_parallel", split.expert, max_size);
  if (experts > 1 && split.tensor > 1) {
    fields_.derive("expert_tensor_parallel", settings_.expert_tensor,
                   fits(split.expert, split.tensor) ? split.tensor : 1);
    if (settings_.expert_tensor != 1 && settings_.expert_tensor != split.tensor)
      fields_.fail("expert_tensor_parallel", "must be 1 or tensor_parallel");
    split.expert_tensor = settings_.expert_tensor;
  } else {
    fields_.leave_idle("expert_tensor_parallel", "without both experts and tensor parallelism");
  }
  if (experts == 1 && split.expert > 1) fields_.fail("expert_parallel", "the model has no experts");
  if (!fits(split.expert, split.expert_tensor)) {
    fields_.fail(
        "expert_parallel",
        fmt::format(
            "must divide the {} and the {} shards and replicas, and either it or fsdp the other",
            count_of(experts, "expert"), split.stage_ranks() / split.expert_tensor));
  }
}

void JobBuilder::read_expert_traffic() {
  workload::Training& training = settings_.training;
  if (training.split.expert == 1) {
    constexpr std::string_view kWhy = "without expert parallelism";
    fields_.leave_idle("expert_overlap", kWhy, training.overlaps_experts);
    fields_.leave_idle("skew", kWhy, training.skew, 1);
    return fields_.leave_idle("dispatcher", kWhy, training.dispatcher,
                              workload::Dispatcher::DeepEp);
  }
  if (training.micro_batches > 1) {
    fields_.use({"expert_overlap"});
  } else {
    fields_.leave_idle("expert_overlap", "with one micro-batch", training.overlaps_experts);
  }
  read_skew(training.split.expert);
  read_dispatcher(ceil_div(training.tokens(), training.split.tensor));
}

void JobBuilder::read_batch() {
  workload::Training& training = settings_.training;
  const workload::Parallelism& split = training.split;
  fields_.use({"sequence", "micro_batch"});
  const std::uint64_t each = std::uint64_t{training.micro_batch} * split.batches(),
                      whole = settings_.global_batch;
  const bool has_whole = fields_.has("global_batch");
  if (has_whole && (whole % each != 0 || whole / each > scenario::kMaxMicroBatches))
    fields_.fail(
        "global_batch",
        fmt::format("must be 1 to {} times {}, the sequences in a micro-batch of every replica",
                    scenario::kMaxMicroBatches, each));
  fields_.derive("micro_batches", training.micro_batches,
                 has_whole            ? whole / each
                 : split.pipeline > 1 ? 4 * split.pipeline
                                      : 1);
  if (has_whole && training.micro_batches * each != whole)
    fields_.fail("global_batch", fmt::format("is {}, but micro_batches gives {}", whole,
                                             training.micro_batches * each));
  if (split.virtual_stages > 1 && training.micro_batches % split.pipeline != 0) {
    fields_.fail("virtual_stages",
                 fmt::format("interleaving needs a multiple of {} micro-batches, and there are {}",
                             split.pipeline, training.micro_batches));
  }
  if (training.sequence % split.context != 0)
    fields_.fail("context_parallel",
                 fmt::format("must divide the sequence of {}", training.sequence));
  if (training.tokens() * settings_.shape.hidden > workload::kLargestTransfer / 8)
    fields_.fail("sequence", "a micro-batch's activations are over the limit of 2^37 elements");
}

// The defaults are those of NVIDIA's recipes for Megatron.
void JobBuilder::read_recipe() {
  workload::Training& training = settings_.training;
  const workload::Parallelism& split = training.split;
  fields_.use({"recompute", "steps"});
  if (split.stage_ranks() > 1) {
    fields_.use({"overlap"});
  } else {
    fields_.leave_idle("overlap", "where a stage has one rank", training.overlaps, true);
  }
  fields_.derive("gradient_type", training.gradient_type,
                 split.fsdp > 1 ? settings_.collective.reduction.type : DataType::Fp32);
  if (split.fsdp == 1 && split.stage_ranks() > split.expert_tensor) {
    // An algorithm such as SHARP's is asked for to all-reduce the gradients.
    const workload::Algorithm* const algorithm =
        find_row(workload::kAlgorithms, settings_.collective.algorithm_name);
    fields_.derive("distributed_optimiser", training.shards_optimiser,
                   algorithm == workload::kAuto || workload::kAllGather->runs_by(algorithm));
  } else {
    fields_.leave_idle("distributed_optimiser", split.fsdp > 1 ? "under FSDP" : "without replicas",
                       training.shards_optimiser);
  }
  if (split.tensor == 1) {
    constexpr std::string_view kWhy = "without tensor parallelism";
    fields_.leave_idle("sequence_parallel", kWhy, training.is_sequence_parallel);
    return fields_.leave_idle("tensor_overlap", kWhy, training.overlaps_tensor);
  }
  fields_.derive("sequence_parallel", training.is_sequence_parallel, true);
  if (!training.is_sequence_parallel)
    return fields_.leave_idle("tensor_overlap", "without sequence_parallel",
                              training.overlaps_tensor);
  const scenario::Preset& chip =
      scenario::preset(scenario::PresetKind::Gpu, fields_.resolver.settings.software.gpu.chip);
  fields_.derive("tensor_overlap", training.overlaps_tensor,
                 training.overlaps && fields_.resolver.settings.server.reduces &&
                     chip.find("gpu.warp_multimem_rate") != nullptr &&
                     scenario_.share_server(job_.hosts[0], job_.hosts[split.tensor - 1]));
}

void JobBuilder::check_training_memory() {
  const workload::TrainingMemory memory = memory_of(settings_.training);
  job_.memory = memory.total();
  if (job_.memory <= settings_.training.kernels.gpu.memory) return;
  warn_of_memory(fmt::format(
      "{} of weights, {} of gradients, {} for the optimiser and {} of activations{}",
      readable_size(memory.weights), readable_size(memory.gradients),
      readable_size(memory.optimiser), readable_size(memory.activations),
      settings_.training.split.pipeline > 1 ? fmt::format(", in stage {}", memory.stage) : ""));
}

void JobBuilder::warn_of_memory(const std::string& parts) {
  const scenario::LibrarySettings& software = fields_.resolver.settings.software;
  scenario_.warnings.push_back(message_at(
      fields_.where("kind"), "the job would not fit: a GPU needs {}, and the {} has {}. That is {}",
      readable_size(job_.memory), software.gpu.chip, readable_size(software.rates.memory), parts));
}

void JobBuilder::read_campaign() {
  const bool has_tokens = fields_.has("tokens");
  for (const char* field :
       {"checkpoint_interval", "checkpoint_time", "restart_time", "host_fit", "switch_fit"})
    has_tokens ? fields_.use({field}) : fields_.leave_idle(field, "without the tokens to train on");
  if (!has_tokens) return;
  if (media_totals(scenario_).empty())
    fields_.fail("tokens", "the days to train need the cables' rate of failure; set link.medium");
  job_.campaign = settings_.campaign;
}

void JobBuilder::build_training() {
  read_model();
  split_ranks();
  read_batch();
  split_experts();
  read_expert_traffic();
  read_recipe();
  workload::Training& training = settings_.training;
  const workload::Parallelism& split = training.split;
  training.model = settings_.shape;
  training.element = size_of(settings_.collective.reduction.type);
  training.kernels = read_kernels(fields_.has("tflops"));
  training.steps = settings_.steps;
  if (training.kernels.flat || training.model.experts == 1) {
    fields_.leave_idle("cuda_graph", training.kernels.flat ? "beside tflops" : "without experts",
                       training.is_graph);
  } else {
    fields_.use({"cuda_graph"});
    if (!training.is_graph)
      fields_.resolver.used_gpu_keys.insert({"cpu.sync_time", "cpu.launch_time"});
  }
  add_noise();
  check_training_memory();
  read_campaign();
  job_.tokens_a_step = std::uint64_t{training.sequence} * training.micro_batch *
                       training.micro_batches * split.batches();
  job_.flops_a_token = 3 * training.model.token_flops(training.sequence);
  job_.summary = "training " + model_summary_;
  for (const auto& [name, size] : {std::pair{"tensor", split.tensor},
                                   {"context", split.context},
                                   {"FSDP", split.fsdp},
                                   {"data", split.data},
                                   {"pipeline", split.pipeline},
                                   {"virtual stages", split.virtual_stages},
                                   {"expert", split.expert}}) {
    if (size > 1) job_.summary += fmt::format(", {} {}", name, size);
  }
  job_.summary += fmt::format("; {} a step{}", count_of(job_.tokens_a_step, "token"),
                              training.steps > 1 ? ", " + count_of(training.steps, "step") : "");
  job_.activity = make_training(training, collective_maker());
}

}  // namespace weft::plan
