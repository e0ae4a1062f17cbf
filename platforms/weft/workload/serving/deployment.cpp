#include "weft/workload/serving/deployment.h"

namespace weft::workload {
namespace {

std::size_t index_of_nearest(const std::vector<std::uint64_t>& rising, std::uint64_t value) {
  auto above = std::lower_bound(rising.begin(), rising.end() - 1, value);
  if (above != rising.begin() && 2 * value < *above + above[-1]) --above;
  return static_cast<std::size_t>(above - rising.begin());
}

}  // namespace

Deployment::Deployment(const Serving& serving, const MakeCollective& make)
    : plan(serving),
      numbers_(first_numbers(serving.servers.size())),
      joins_(serving.servers.size()) {
  const std::uint64_t most = std::max(plan.token_budget, plan.max_batch);
  for (std::uint64_t tokens = 1; tokens < most;
       tokens += std::max<std::uint64_t>(std::bit_floor(tokens) / 4, 1))
    tokens_.push_back(tokens);
  tokens_.push_back(most);
  // An all-to-all pads every replica's tokens to the same number.
  for (std::uint64_t busy = 1; busy < plan.replicas() && plan.dispatcher != Dispatcher::AllToAll;
       busy *= 2)
    busy_.push_back(busy);
  busy_.push_back(plan.replicas());
  for (std::uint32_t worker = 0; worker < plan.workers; ++worker) {
    for (const LayerCall call : {LayerCall::Sum, LayerCall::Dispatch, LayerCall::Combine})
      make_calls(worker, call, make);
  }
}

void Deployment::make_calls(std::uint32_t worker, LayerCall call, const MakeCollective& make) {
  const std::uint32_t group = call == LayerCall::Sum ? plan.tensor : plan.expert;
  const auto ranks =
      std::span(numbers_).subspan(std::size_t{worker} * plan.worker_ranks(), plan.worker_ranks());
  const auto is_apart = [&](std::uint32_t rank) {
    return plan.servers[rank] != plan.servers[rank / group * group];
  };
  if (std::ranges::none_of(ranks, is_apart)) return;
  // The calls are estimated as if each prompt, and each token, were a batch of its own.
  const bool prefills = worker < plan.prefill_workers || plan.prefill_workers == 0,
             decodes = worker >= plan.prefill_workers;
  const std::uint64_t calls =
      ceil_div(plan.requests * plan.model.layers * (call == LayerCall::Sum ? 2 : 1),
               decodes ? plan.workers - plan.prefill_workers : plan.prefill_workers);
  const std::size_t sizes = tokens_.size() * (call == LayerCall::Sum ? 1 : busy_.size());
  for (std::uint32_t size = 0; size < sizes; ++size) {
    CollectiveRequest request = layer_request(plan, call, tokens_[size % tokens_.size()]);
    if (request.routing)
      request.routing->senders =
          static_cast<std::uint32_t>(busy_[size / tokens_.size()] * plan.tensor);
    request.calls = (prefills && size == size_for(plan.prompt, 1)
                         ? calls * ceil_div(plan.prompt, plan.token_budget)
                         : 0) +
                    (decodes && size == 0 ? calls * plan.output : 0);
    for (std::uint32_t first = 0; first < ranks.size(); first += group) {
      request.ranks.assign(ranks.begin() + first, ranks.begin() + first + group);
      const std::uint32_t collective = make(request);
      for (std::uint32_t place = 0; place < group; ++place)
        joins_[ranks[first + place]][index_of(call)].push_back({collective, place});
    }
  }
}

std::uint32_t Deployment::size_for(std::uint64_t tokens, std::uint64_t busy) const {
  return static_cast<std::uint32_t>(index_of_nearest(busy_, busy) * tokens_.size() +
                                    index_of_nearest(tokens_, tokens));
}

void Deployment::tell(OperationGraph& graph, const Member& from, std::uint32_t to,
                      std::uint32_t tag, OperationId after) const {
  const Job& job = from.job;
  if (to == from.rank) {
    graph.add(Notify{job.hosts.data(), std::span(numbers_).subspan(to, 1), job.first_tag + tag},
              {after});
  } else {
    graph.add(Write{.host = job.hosts[to],
                    .extent = {kFlowsBase, 0},
                    .tag = job.first_tag + tag,
                    .stream = job.stream},
              {after});
  }
}

void Deployment::for_each_pair(const VisitTraffic& visit) const {
  const std::uint32_t ranks = plan.worker_ranks(), decoders = plan.workers - plan.prefill_workers;
  for (std::uint32_t rank = 0; rank < numbers_.size(); ++rank) {
    if (rank % ranks != 0) visit(rank / ranks * ranks, rank, 0);
    if (rank >= plan.prefill_workers * ranks) continue;
    const double bytes = static_cast<double>(plan.token_cache() * plan.prompt) *
                         static_cast<double>(plan.requests) / plan.prefill_workers / decoders /
                         plan.replicas();
    for (std::uint32_t worker = plan.prefill_workers; worker < plan.workers; ++worker)
      visit(rank, worker * ranks + rank % ranks, bytes);
  }
}

// As if each request were served by itself.
double Deployment::own_seconds() const {
  const auto seconds = [&](std::uint64_t tokens, double context) {
    const Batch batch{1, tokens, 1, static_cast<double>(tokens) * context, context};
    double layer = 0;
    for (const Phase& phase : layer_phases(plan, batch, plan.model.experts > 1))
      layer += phase.seconds;
    return layer * plan.model.layers + head_seconds(plan, batch);
  };
  const double prefill = seconds(plan.longest(plan.prompt), plan.prompt),
               token = seconds(1, plan.prompt + plan.output);
  return static_cast<double>(plan.requests) *
             (1 / plan.rate + (prefill + plan.output * token / plan.max_batch) / plan.workers) +
         plan.output * token;
}

std::shared_ptr<const Activity> make_serving(const Serving& serving, const MakeCollective& make) {
  return std::make_shared<Deployment>(serving, make);
}

}  // namespace weft::workload
