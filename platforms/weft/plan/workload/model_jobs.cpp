#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "weft/core/quantity.h"
#include "weft/plan/workload/job_builder.h"
#include "weft/workload/jobs/llm.h"

namespace weft::plan {
namespace {

std::string describe_model(const scenario::JobSettings& settings) {
  const workload::ModelShape& shape = settings.training.model;
  const auto parameters = static_cast<double>(shape.parameters());
  return fmt::format("{} ({}, {:.3g} {} parameters)", settings.model,
                     count_of(shape.layers, "layer"), parameters / (parameters < 1e9 ? 1e6 : 1e9),
                     parameters < 1e9 ? "million" : "billion");
}

}  // namespace

void JobBuilder::read_model() {
  workload::ModelShape& shape = settings_.training.model;
  const workload::ModelShape& preset = find_row(workload::kModels, settings_.model)->shape;
  fields_.use({"model", "tflops", "tensor_parallel"});
  fields_.derive("type", settings_.collective.reduction.type, DataType::Bf16);
  fields_.derive("layers", shape.layers, preset.layers);
  fields_.derive("hidden", shape.hidden, preset.hidden);
  fields_.derive("feed_forward", shape.feed_forward, preset.feed_forward);
  fields_.derive("heads", shape.heads, preset.heads);
  fields_.derive("kv_heads", shape.kv_heads, std::min(preset.kv_heads, shape.heads));
  fields_.derive("vocabulary", shape.vocabulary, preset.vocabulary);
  fields_.derive("experts", shape.experts, preset.experts);
  fields_.derive("active_experts", shape.active_experts,
                 std::min(preset.active_experts, shape.experts));
  if (shape.hidden % shape.heads != 0)
    fields_.fail("hidden", fmt::format("{} does not divide among {}", shape.hidden,
                                       count_of(shape.heads, "head")));
  if (shape.kv_heads > shape.heads)
    fields_.fail("kv_heads", fmt::format("there are only {} heads", shape.heads));
  if (shape.active_experts > shape.experts)
    fields_.fail("active_experts", "the model has only " + count_of(shape.experts, "expert"));
  if (shape.heads % settings_.training.split.tensor != 0)
    fields_.fail("tensor_parallel", fmt::format("must divide the {} heads", shape.heads));
}

// Of fsdp and data_parallel, one that is not given takes the ranks that are left.
void JobBuilder::split_ranks() {
  workload::Parallelism& split = settings_.training.split;
  fields_.use({"pipeline_parallel"});
  const bool has_fsdp = fields_.has("fsdp");
  const bool has_data = fields_.has("data_parallel");
  const Uint128 product = Uint128{split.tensor} * split.pipeline * split.fsdp * split.data;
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

  const std::uint32_t experts = settings_.training.model.experts;
  const auto fits = [&](std::uint32_t size) {
    return experts % size == 0 && split.batches() % size == 0 &&
           (split.fsdp % size == 0 || size % split.fsdp == 0);
  };
  std::uint32_t max_size = std::gcd(experts, split.batches());
  while (!fits(max_size)) --max_size;
  fields_.derive("expert_parallel", split.expert, max_size);
  if (!fits(split.expert)) {
    fields_.fail(
        "expert_parallel",
        fmt::format(
            "must divide the {} and the {} shards and replicas, and either it or fsdp the other",
            count_of(experts, "expert"), split.batches()));
  }
}

void JobBuilder::build_training() {
  read_model();
  split_ranks();
  workload::Training& training = settings_.training;
  const workload::Parallelism& split = training.split;
  if (split.pipeline > training.model.layers)
    fields_.fail("pipeline_parallel",
                 "the model has only " + count_of(training.model.layers, "layer"));
  fields_.use({"sequence", "micro_batch"});
  if (split.batches() > 1) fields_.use({"overlap"});
  fields_.derive("micro_batches", training.micro_batches,
                 split.pipeline > 1 ? std::min(4 * split.pipeline, 1024U) : 1);
  if (std::uint64_t{training.micro_batches} * training.model.layers > 1U << 17)
    fields_.fail("micro_batches", "micro-batches times layers is over the limit of 131,072");
  if (training.tokens() * training.model.hidden > workload::kLargestTransfer / 8)
    fields_.fail("sequence", "a micro-batch's activations are over the limit of 2^37 elements");
  if (split.expert > 1) {
    fields_.derive("skew", settings_.skew, 1.5);
    if (settings_.skew >= split.expert)
      fields_.fail("skew", fmt::format("must be below expert_parallel, which is {}", split.expert));
  }
  training.element = size_of(settings_.collective.reduction.type);
  training.flops = settings_.tflops * 1e12;
  add_noise();
  job_.tokens_a_step = training.tokens() * training.micro_batches * split.batches();
  job_.summary = "training " + describe_model(settings_);
  for (const auto& [name, size] : {std::pair{"tensor", split.tensor},
                                   {"FSDP", split.fsdp},
                                   {"data", split.data},
                                   {"pipeline", split.pipeline},
                                   {"expert", split.expert}}) {
    if (size > 1) job_.summary += fmt::format(", {} {}", name, size);
  }
  job_.summary += fmt::format("; {} a step", count_of(job_.tokens_a_step, "token"));
  repeat(training_step(training), collective_maker(), settings_.skew);
}

void JobBuilder::build_inference() {
  read_model();
  place({});
  workload::Inference& plan = settings_.inference;
  const std::uint32_t tensor = settings_.training.split.tensor;
  const std::uint32_t workers = job_.ranks() / tensor;
  if (job_.ranks() % tensor != 0 || workers < 2) {
    fields_.fail("tensor_parallel",
                 fmt::format("the job's {} cannot make two or more workers of {}",
                             count_of(job_.ranks(), "rank"), tensor));
  }
  fields_.derive("prefill_workers", plan.prefill_workers, workers / 2);
  if (plan.prefill_workers >= workers)
    fields_.fail("prefill_workers",
                 fmt::format("leaves none of the {} workers to decode", workers));
  fields_.require("request_rate", "so many requests arrive each second");
  fields_.use({"requests", "prompt", "prompt_spread", "memory_rate"});
  add_noise();
  job_.measure = workload::Measure::FirstToken;
  plan.model = settings_.training.model;
  plan.element = size_of(settings_.collective.reduction.type);
  plan.tensor = tensor;
  plan.decode_workers = workers - plan.prefill_workers;
  plan.flops = settings_.tflops * 1e12;
  job_.summary =
      fmt::format("serving {}: {} at {:g} a second, on {} prefill and {} decode workers of {}",
                  describe_model(settings_), count_of(plan.requests, "request"), plan.rate,
                  plan.prefill_workers, plan.decode_workers, count_of(tensor, "GPU"));
  job_.activity = workload::make_inference(plan, collective_maker());
}

}  // namespace weft::plan
