// The keys that every job with a model has.

#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/yaml_tree.h"
#include "weft/plan/network/network.h"
#include "weft/plan/workload/job_builder.h"
#include "weft/scenario/declarations.h"
#include "weft/workload/jobs/bound_trace.h"
#include "weft/workload/readers/model_config.h"

namespace weft::plan {

using workload::Dispatcher;
using workload::ModelShape;

ModelShape JobBuilder::find_model() {
  if (const auto* const preset = find_row(workload::kModels, lower_case(settings_.model)))
    return preset->shape;
  const std::string name = settings_.model;
  std::filesystem::path path = fields_.locate("model", settings_.model);
  std::error_code no_file;
  if (!name.empty() && is_directory(path, no_file)) path /= "config.json";
  if (name.empty() || (!exists(path, no_file) && !name.ends_with(".json"))) {
    const std::vector<std::string> names = scenario::names_of(workload::kModels);
    const std::string guess = nearest(name, names);
    fields_.fail("model",
                 fmt::format("{} is neither a file nor one of {}{}", quote(name), one_of(names),
                             guess.empty() ? "" : "; did you mean " + guess + "?"));
  }
  scenario_.included_files.push_back(path);
  return readers::read_model_config(TextFile::load(path, fields_.where("model"), kLargestYaml));
}

void JobBuilder::read_model() {
  fields_.use({"model"});
  const std::string name = printable(settings_.model);
  const ModelShape preset = find_model();
  ModelShape& shape = settings_.shape;
  const ModelShape given = std::exchange(shape, preset);
  const auto take = [&](std::string_view field, std::uint32_t ModelShape::*member,
                        std::uint64_t derived) {
    shape.*member = given.*member;
    fields_.derive(field, shape.*member, derived);
  };
  fields_.derive("type", settings_.collective.reduction.type, DataType::Bf16);
  take("layers", &ModelShape::layers, preset.layers);
  take("hidden", &ModelShape::hidden, preset.hidden);
  take("feed_forward", &ModelShape::feed_forward,
       preset.is_gated ? preset.feed_forward
                       : std::uint64_t{preset.feed_forward} * shape.hidden / preset.hidden);
  take("heads", &ModelShape::heads, preset.heads);
  take("kv_heads", &ModelShape::kv_heads,
       preset.kv_heads == preset.heads ? shape.heads : std::min(preset.kv_heads, shape.heads));
  take("vocabulary", &ModelShape::vocabulary, preset.vocabulary);
  take("experts", &ModelShape::experts, preset.experts);
  take("active_experts", &ModelShape::active_experts,
       std::min(preset.active_experts, shape.experts));
  shape.dense_layers = preset.dense_layers * shape.layers / preset.layers;
  if (shape.head_size == 0 && shape.hidden % shape.heads != 0)
    fields_.fail("hidden", fmt::format("{} does not divide among {}", shape.hidden,
                                       count_of(shape.heads, "head")));
  if (shape.kv_heads > shape.heads)
    fields_.fail("kv_heads", fmt::format("there are only {} heads", shape.heads));
  if (shape.active_experts > shape.experts)
    fields_.fail("active_experts", "the model has only " + count_of(shape.experts, "expert"));

  const auto parameters = static_cast<double>(shape.parameters());
  if (parameters > 1e15) fields_.fail("model", "it has over the limit of 10^15 parameters");
  model_summary_ =
      fmt::format("{} ({}, {:.3g} {} parameters)", name, count_of(shape.layers, "layer"),
                  parameters / (parameters < 1e9    ? 1e6
                                : parameters < 1e12 ? 1e9
                                                    : 1e12),
                  parameters < 1e9    ? "million"
                  : parameters < 1e12 ? "billion"
                                      : "trillion");
  fields_.resolver.has_models = true;
  apply_gpu(fields_.resolver, true);
}

std::uint32_t JobBuilder::read_tensor_parallel() {
  fields_.use({"tensor_parallel"});
  const std::uint32_t tensor = settings_.training.split.tensor;
  if (settings_.shape.heads % tensor != 0)
    fields_.fail("tensor_parallel", fmt::format("must divide the {} heads", settings_.shape.heads));
  return tensor;
}

std::uint32_t JobBuilder::read_operand() {
  fields_.use({"precision"});
  return settings_.training.precision == workload::Precision::Fp8
             ? 1
             : size_of(settings_.collective.reduction.type);
}

workload::Kernels JobBuilder::read_kernels(bool is_flat) {
  Resolver& resolver = fields_.resolver;
  const scenario::LibrarySettings& software = resolver.settings.software;
  const bool is_fp8 = read_operand() == 1;
  std::set<std::string_view>& used = resolver.used_gpu_keys;
  used.insert("gpu.memory");
  if (!fields_.has("tflops")) {
    const scenario::Preset& chip = scenario::preset(scenario::PresetKind::Gpu, software.gpu.chip);
    if (is_fp8 && chip.find("gpu.fp8_tflops") == nullptr && !resolver.given("gpu.fp8_tflops"))
      fields_.fail("precision",
                   fmt::format("the {} has no FP8; choose another gpu.chip", software.gpu.chip));
    used.insert(
        {"gpu.gemm_tflops", "gpu.sustained_clock", is_fp8 ? "gpu.fp8_tflops" : "gpu.gemm_tflops"});
    settings_.tflops = software.rates.sustained_clock *
                       (is_fp8 ? software.rates.fp8_tflops : software.rates.gemm_tflops);
  }
  if (is_flat) return {software.rates, workload::Kernels::Flat{settings_.tflops * 1e12, HUGE_VAL}};
  used.insert({"gpu.memory_rate", "gpu.sms", "gpu.attention_tflops", "gpu.kernel_gap"});
  return {software.rates};
}

Dispatcher JobBuilder::read_dispatcher(std::uint64_t tokens) {
  constexpr std::uint64_t kMaxLowLatencyTokens = 1024;
  const Resolver& resolver = fields_.resolver;
  const char* const obstacle = scenario_.transport().runs_on_cores ? "RDMA"
                               : !scenario_.lacks_nic.empty()      ? "a NIC for each GPU"
                                                                   : nullptr;
  const bool is_usual = obstacle == nullptr &&
                        resolver.settings.software.library == workload::Library::Nccl &&
                        !fields_.has("algorithm");
  Dispatcher& dispatcher = settings_.training.dispatcher;
  fields_.derive("dispatcher", dispatcher, is_usual ? Dispatcher::DeepEp : Dispatcher::AllToAll);
  if (dispatcher != Dispatcher::AllToAll && obstacle != nullptr)
    fields_.fail("dispatcher", fmt::format("DeepEP needs {}", obstacle));
  if (dispatcher == Dispatcher::DeepEpLowLatency && tokens > kMaxLowLatencyTokens)
    fields_.fail("dispatcher",
                 fmt::format("its buffers hold {} tokens from a rank, and this job has {}",
                             kMaxLowLatencyTokens, tokens));
  return dispatcher;
}

double JobBuilder::read_skew(std::uint32_t ranks) {
  fields_.derive("skew", settings_.training.skew, 1.5);
  if (settings_.training.skew >= ranks)
    fields_.fail("skew", fmt::format("must be below expert_parallel, which is {}", ranks));
  return settings_.training.skew;
}

void JobBuilder::build_experts() {
  using workload::Step;
  read_model();
  place({});
  const ModelShape& model = settings_.shape;
  if (model.experts % job_.ranks() != 0 || job_.ranks() == 1)
    fields_.fail("ranks", fmt::format("two or more must divide the model's {}",
                                      count_of(model.experts, "expert")));
  fields_.use({"sequence"});
  const std::uint32_t tokens = settings_.training.sequence,
                      element = size_of(settings_.collective.reduction.type);
  const Dispatcher dispatcher = read_dispatcher(tokens);
  const workload::ExpertRouting out(model, tokens, read_operand(), dispatcher),
      back(model, tokens, element, dispatcher);
  if (dispatcher == Dispatcher::DeepEpLowLatency)
    fields_.resolver.used_gpu_keys.insert("gpu.memory_rate");
  workload::Trace trace{.scripts = {{}},
                        .script_of_rank = std::vector<std::uint32_t>(job_.ranks()),
                        .families = {{workload::first_numbers(job_.ranks())}}};
  for (const auto& [routing, way] :
       {std::pair(out, Step::Skew::ToExperts), std::pair(back, Step::Skew::FromExperts)})
    trace.scripts[0].steps.push_back({.kind = Step::Kind::Collective,
                                      .collective = workload::kAllToAll,
                                      .bytes = routing.bytes(),
                                      .skew = way});
  job_.summary = fmt::format("a dispatch and a combine of {} on each rank, for {}",
                             count_of(tokens, "token"), model_summary_);
  repeat(
      std::move(trace),
      [&](workload::CollectiveRequest request) {
        request.routing = request.from_experts ? back : out;
        return collective_maker()(request);
      },
      read_skew(job_.ranks()));
}

}  // namespace weft::plan
