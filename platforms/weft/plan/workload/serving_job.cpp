#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/workload/job_builder.h"

namespace weft::plan {

void JobBuilder::split_workers() {
  workload::Serving& plan = settings_.serving;
  plan.tensor = read_tensor_parallel();
  plan.expert = settings_.training.split.expert;
  if (plan.model.experts > 1) {
    fields_.derive("expert_parallel", settings_.training.split.expert, 1);
  } else {
    fields_.leave_idle("expert_parallel", "without experts", plan.expert, 1);
  }
  if (plan.expert > 1 && (plan.model.experts % plan.expert != 0 || plan.expert % plan.tensor != 0))
    fields_.fail("expert_parallel",
                 fmt::format("must divide the {}, and be a multiple of tensor_parallel",
                             count_of(plan.model.experts, "expert")));
  if (job_.ranks() % plan.worker_ranks() != 0) {
    fields_.fail(plan.expert > 1 ? "expert_parallel" : "tensor_parallel",
                 fmt::format("the job's {} cannot make workers of {}",
                             count_of(job_.ranks(), "rank"), plan.worker_ranks()));
  }
  plan.workers = job_.ranks() / plan.worker_ranks();
  fields_.derive("prefill_workers", plan.prefill_workers, plan.workers / 2);
  if (plan.prefill_workers >= plan.workers)
    fields_.fail("prefill_workers",
                 fmt::format("leaves none of the {} to decode", count_of(plan.workers, "worker")));
  const std::vector<std::uint32_t>& servers = scenario_.graph.scale_up.server_of_host;
  for (const std::uint32_t host : job_.hosts)
    plan.servers.push_back(servers.empty() ? host : servers[host]);
}

void JobBuilder::build_serving() {
  read_model();
  place({});
  workload::Serving& plan = settings_.serving;
  plan.model = settings_.shape;
  split_workers();
  fields_.require("request_rate", "so many requests arrive each second");
  fields_.use({"requests", "prompt", "output", "prompt_spread", "max_batch", "token_budget"});
  add_noise();
  plan.element = size_of(settings_.collective.reduction.type);
  plan.operand = read_operand();
  const bool has_rate = fields_.has("memory_rate");
  plan.kernels = read_kernels(has_rate || fields_.has("tflops"));
  if (!has_rate) fields_.resolver.used_gpu_keys.insert("gpu.memory_rate");
  if (std::optional<workload::Kernels::Flat>& flat = plan.kernels.flat)
    flat->bytes_a_second = has_rate ? static_cast<double>(settings_.memory_rate.bits_per_second) / 8
                                    : plan.kernels.gpu.bytes_a_second();
  if (plan.expert > 1) {
    plan.dispatcher =
        read_dispatcher(ceil_div(std::max(plan.token_budget, plan.max_batch), plan.tensor));
  } else {
    fields_.leave_idle("dispatcher", "without expert parallelism");
  }
  const scenario::ServerSettings& server = fields_.resolver.settings.server;
  if (plan.worker_ranks() > 1 &&
      (server.loss > 0 || fields_.resolver.given(scenario::kServerFaultsKey))) {
    fields_.resolver.fail(server.loss > 0 ? "server.loss" : scenario::kServerFaultsKey,
                          "a serving job's calls inside a server are timed by arithmetic, and "
                          "would meet no fault; try kind: experts, or an all-reduce");
  }
  const double share =
      server.is_mesh ? std::min((plan.worker_ranks() - 1.0) / scenario::kMeshLinks, 1.0) : 1;
  plan.scale_up = {server.link.bytes_a_second() * share, server.link.latency};

  const std::uint64_t longest = plan.longest(plan.prompt) + plan.longest(plan.output),
                      cache = longest * plan.token_cache();
  job_.memory = plan.weight_bytes() + cache;
  if (plan.cache_tokens() < longest * plan.replicas()) {
    warn_of_memory(fmt::format(
        "{} of weights and {} of KV cache for one request; a tenth is kept for activations",
        readable_size(plan.weight_bytes()), readable_size(cache)));
  }
  job_.measure = workload::Measure::FirstToken;
  const std::string workers =
      plan.prefill_workers == 0
          ? count_of(plan.workers, "worker")
          : fmt::format("{} prefill and {} decode workers", plan.prefill_workers,
                        plan.workers - plan.prefill_workers);
  job_.summary = fmt::format("serving {}: {} at {:g} a second, on {} of {}", model_summary_,
                             count_of(plan.requests, "request"), plan.rate, workers,
                             count_of(plan.worker_ranks(), "GPU"));
  job_.activity = make_serving(plan, collective_maker());
}

}  // namespace weft::plan
